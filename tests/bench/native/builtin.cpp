// Makes a native call into a built-in function of Python, which is how NumPy and PyTorch are
// entered. A call through ctypes would add more than a whole tiny operator takes.
#define Py_LIMITED_API 0x030B0000  // NOLINT(readability-identifier-naming): Python's name.
#include <Python.h>

struct BoundCall {
  int (*function)(const void*);  // Returns 0, or else a status.
  const void* argument;
};

namespace {

PyObject* invoke(PyObject* address, PyObject* /*no_arguments*/) {
  const auto* call = static_cast<const BoundCall*>(PyLong_AsVoidPtr(address));
  const int status = call->function(call->argument);
  if (status != 0) return PyErr_Format(PyExc_RuntimeError, "refused with status %d", status);
  Py_RETURN_NONE;
}

PyMethodDef definition = {"invoke", invoke, METH_NOARGS, nullptr};

}  // namespace

// `address` is an int that holds the address of a BoundCall.
extern "C" PyObject* bench_builtin(PyObject* address) {
  return PyCFunction_NewEx(&definition, address, nullptr);
}
