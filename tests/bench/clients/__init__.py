"""Whole models, on the device of an unmodified client beside its own CPU back end."""
