"""`openaclnn-run`, and the CANN-shaped tree that the package carries."""

import importlib.metadata
import os
import signal
import subprocess
import sys
import textwrap

import pytest

NAMES = [
    *("ascendcl", "acl_rt", "nnopbase", "opapi", "opapi_math", "opapi_nn"),
    *("acl_op_compiler", "acl_tdt_channel", "ge_runner", "graph", "hccl"),
]


def launch(*arguments):
    """As the installed script does, wherever pip has put that."""
    [entry] = importlib.metadata.entry_points(group="console_scripts", name="openaclnn-run")
    script = f"from {entry.module} import {entry.attr}; {entry.attr}()"
    ours = ("OPENACLNN_", "ASCEND_", "TASK_QUEUE_", "LD_LIBRARY_PATH")
    return subprocess.run(
        [sys.executable, "-c", script, *arguments],
        env={name: value for name, value in os.environ.items() if not name.startswith(ours)},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def output_of(*arguments):
    done = launch(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_arguments_pass_untouched():
    assert output_of("--strict", "printf", "<%s>", "a b", "", "--help") == "<a b><><--help>"


def test_the_status_is_the_commands():
    assert launch("sh", "-c", "exit 42").returncode == 42
    assert launch("sh", "-c", "kill -PIPE $$").returncode == -signal.SIGPIPE


@pytest.mark.parametrize("first", ["import openaclnn", ""])
def test_every_name_is_the_library_of_the_package(first):
    code = f"""
        import ctypes
        {first}
        trees = [ctypes.CDLL(f"lib{{name}}.so") for name in {NAMES}]
        import openaclnn
        for count, tree in enumerate(trees, 1):
            assert tree.openaclnnSetThreadCount(count) == 0
            assert openaclnn.info().threads == count
            tree.aclrtGetSocName.restype = ctypes.c_char_p
            assert tree.aclrtGetSocName() == b"Ascend910B2"
            assert tree.aclmdlInitDump() == 200001
        print(openaclnn.info().backend)
    """
    assert output_of(sys.executable, "-c", textwrap.dedent(code)) == "cpu\n"


def test_a_program_builds_against_the_tree(tmp_path):
    source, program = tmp_path / "main.c", tmp_path / "main"
    source.write_text(
        "#include <acl/acl.h>\n#include <aclnnop/level2/aclnn_zero.h>\n#include <stdio.h>\n"
        "int main(void) { puts(aclrtGetSocName()); return aclnnInit(NULL); }\n"
    )
    build = 'cc "$0" -o "$1" -I"$ASCEND_HOME_PATH/include" -L"$ASCEND_HOME_PATH/lib64" -lopapi'
    output_of("sh", "-c", build, source, program)
    assert output_of("--soc", "Ascend310P3", program) == "Ascend310P3\n"


def test_the_tree_has_the_folders_that_torch_npu_checks():
    output_of("sh", "-c", 'cd "$ASCEND_HOME_PATH" && ls opp runtime compiler')
