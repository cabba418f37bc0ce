"""Loading, starting and exiting, each in an interpreter of its own."""

import importlib.metadata
import shutil
import subprocess
from pathlib import Path

import pytest

import openaclnn
import views

MAIN = "import runpy; runpy.run_module('openaclnn', run_name='__main__')"
MAPPED = """
    import openaclnn
    with open("/proc/self/maps") as maps:
        print({line.split()[-1] for line in maps if "libopenaclnn" in line})
"""


@pytest.fixture
def library():
    return views.library_path()


def compile_library(path, source):
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", path], input=source, check=True)
    return str(path)


def test_main_describes_the_library(python):
    printed, info = python(MAIN, OPENACLNN_THREADS="3"), openaclnn.info()
    for fact in (openaclnn.__version__, info.backend, info.reason, info.instruction_set):
        assert fact in printed
    assert printed.split()[-2:] == ["threads:", "3"]


def test_main_names_a_bad_setting(python):
    assert "OPENACLNN_THREADS" in python(MAIN, status=1, OPENACLNN_THREADS="many")


def test_the_package_is_typed_and_has_one_version():
    assert Path(openaclnn.__file__).with_name("py.typed").exists()
    assert importlib.metadata.version("openaclnn") == openaclnn.__version__
    assert openaclnn.info().version == openaclnn.__version__


def test_the_thread_count_can_be_set():
    before = openaclnn.info().threads
    openaclnn.set_thread_count(before + 1)
    assert openaclnn.info().threads == before + 1
    openaclnn.set_thread_count(before)
    with views.refused(ValueError, "count", 100000):
        openaclnn.set_thread_count(0)


def test_optional_packages_are_not_imported(python):
    code = """
    import sys, numpy, openaclnn
    openaclnn.stack([numpy.ones(1)])
    print({"torch", "ml_dtypes", "openaclnn.ops"} & set(sys.modules), openaclnn.ops.__name__)
    """
    assert python(code) == "set() openaclnn.ops\n"


def test_a_loaded_copy_wins_over_the_variable_and_that_over_the_bundle(python, library, tmp_path):
    named, loaded = (str(shutil.copy(library, tmp_path / f"libopenaclnn-{n}.so")) for n in "ab")
    assert python(MAPPED, OPENACLNN_LIBRARY=named) == f"{ {named} }\n"
    preload = f"\n    import ctypes; ctypes.CDLL({loaded!r})"
    assert python(preload + MAPPED, OPENACLNN_LIBRARY=named) == f"{ {loaded} }\n"


def test_a_copy_on_the_loaders_path_is_not_a_loaded_one(python, library, tmp_path):
    shutil.copy(library, tmp_path / "libopenaclnn.so.0")
    assert python(MAPPED, LD_LIBRARY_PATH=str(tmp_path)) == f"{ {library} }\n"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (None, "cannot load OPENACLNN_LIBRARY="),
        (b"int other;", "is not openaclnn's library"),
        (b'const char* openaclnnGetVersion(void) { return "99.0.0"; }', "has version 99.0.0"),
        (b'const char* openaclnnGetVersion(void) { return "0.1.0"; }', "has version 0.1.0"),
        (b'const char* openaclnnGetVersion(void) { return "0.99.0"; }', "lacks the function"),
    ],
)
def test_an_unusable_library_is_an_import_error(python, tmp_path, source, complaint):
    path = tmp_path / "library.so"
    if source:
        compile_library(path, source)
    last = python("import openaclnn", status=1, OPENACLNN_LIBRARY=str(path)).splitlines()[-1]
    assert last.startswith("ImportError")
    assert complaint in last


def test_global_functions_of_the_same_names_are_not_called(python, tmp_path):
    names = (b"aclCreateTensor", b"aclInit", b"aclnnInplaceZero", b"openaclnnRun")
    source = b"".join(b"void %s(void) { __builtin_trap(); }" % name for name in names)
    code = f"""
    import ctypes, numpy
    ctypes.CDLL({compile_library(tmp_path / "vendor.so", source)!r}, ctypes.RTLD_GLOBAL)
    import openaclnn
    print([openaclnn.zero_(numpy.ones(1)).item() for _ in range(2)])
    """
    assert python(code, OPENACLNN_BACKEND="cpu") == "[0.0, 0.0]\n"


def test_exit_is_quiet_with_work_queued_and_a_daemon_thread_busy(python):
    code = """
    import contextlib, threading, openaclnn
    stream, tensor = openaclnn.Stream(), openaclnn.DeviceTensor.zeros(100_000)
    openaclnn.zero_(tensor, stream=stream)
    def spin():
        with contextlib.suppress(openaclnn.AclError):
            while True:
                openaclnn.zero_(openaclnn.DeviceTensor.zeros(100_000))
                started.set()
    started = threading.Event()
    threading.Thread(target=spin, daemon=True).start()
    print(started.wait())
    """
    assert python(code) == "True\n"


@pytest.mark.skipif(not views.HAS_DEVICE, reason="contexts matter only with a device")
def test_a_runtime_that_someone_else_owns_is_left_as_it_was(python):
    code = """
    import numpy, openaclnn
    from ctypes import byref, c_void_p
    from openaclnn._library import lib
    first, second, current = c_void_p(), c_void_p(), c_void_p()
    assert lib.aclInit(None) == lib.aclrtCreateContext(byref(first), 0) == 0
    tensor = openaclnn.DeviceTensor(numpy.ones(1))
    assert lib.aclrtCreateContext(byref(second), 0) == 0
    assert not openaclnn.zero_(tensor).numpy().any()
    del tensor
    assert lib.aclrtGetCurrentContext(byref(current)) == 0
    assert lib.aclrtDestroyContext(first) == lib.aclrtDestroyContext(second) == 0
    print(current.value == second.value, lib.aclFinalize())
    """
    assert python(code) == "True 0\n"
