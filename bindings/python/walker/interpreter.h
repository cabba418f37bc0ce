// Python's objects and failures, as C++ handles them.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <unistd.h>

#include <exception>
#include <memory>

namespace walker {

// Thrown once Python's exception is set.
struct PythonError : std::exception {};

struct Release {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Reference = std::unique_ptr<PyObject, Release>;

template <class T>
T* checked(T* result) {
  if (result == nullptr) throw PythonError();
  return result;
}

inline Reference own(PyObject* result) { return Reference(checked(result)); }

// For whatever takes the GIL. While the interpreter exits, that unwinds a daemon thread, whose
// destructors would then touch objects without it. So the thread stops here, as from Python 3.14
// on.
template <class Function>
void or_hang(Function function) {
  struct Guard {
    bool returned = false;
    ~Guard() {
      if (returned) return;
      for (;;) pause();
    }
  } guard;
  function();
  guard.returned = true;
}

template <class... Values>
Reference call_python(PyObject* function, const char* format, Values... values) {
  PyObject* result = nullptr;
  or_hang([&] { result = PyObject_CallFunction(function, format, values...); });
  return own(result);
}

template <class Function>
void without_gil(Function function) {
  PyThreadState* const state = PyEval_SaveThread();
  function();
  or_hang([&] { PyEval_RestoreThread(state); });
}

}  // namespace walker
