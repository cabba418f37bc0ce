from .compare import SEED, tally


def pytest_terminal_summary(terminalreporter):
    counts = ", ".join(f"{count:,} {what}" for what, count in tally.items())
    terminalreporter.write_line(f"ORACLE_SEED={SEED}: {counts}")
