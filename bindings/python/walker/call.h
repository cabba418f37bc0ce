// The arguments of an operator, as openaclnnRun takes them.
#pragma once

#include <span>
#include <vector>

#include "arena.h"
#include "arrays.h"
#include "interpreter.h"

namespace walker {

// One byte of the `codes` of an Operator in _operator.py.
struct Code {
  enum class Item : uint8_t { array, string, dtype, truth, integer, real, scalar };

  uint8_t bits;

  Item item() const { return static_cast<Item>(bits & 7); }
  bool is_list() const { return (bits & 8) != 0; }
  bool is_written() const { return (bits & 16) != 0; }
  bool is_output() const { return (bits & 32) != 0; }
  bool is_optional() const { return (bits & 64) != 0; }
};

class Call {
 public:
  // Which outputs the library is to describe. An omitted one is None.
  enum class Forms : uint8_t { none, of_omitted, of_given };

  Call(const Package& package, PyObject* op, std::span<PyObject* const> values, Forms forms)
      : package_(&package),
        op_(op),
        name_(checked(PyBytes_AsString(checked(PyTuple_GetItem(op, 0))))),
        arrays_(package, arena_),
        kept_(arena_.resource()),
        arguments_(arena_.allocate<openaclnnArgument>(values.size()), values.size()) {
    PyObject* const bytes = checked(PyTuple_GetItem(op, 1));
    if (PyBytes_Size(bytes) != std::ssize(values)) {
      PyErr_Format(PyExc_TypeError, "%s does not take %zu arguments", name_, values.size());
      throw PythonError();
    }
    read(reinterpret_cast<const Code*>(PyBytes_AsString(bytes)), values, forms);
  }

  const char* name() const { return name_; }
  std::span<const openaclnnArgument> arguments() const { return arguments_; }
  const Arrays& arrays() const { return arrays_; }

 private:
  // Numbers and iterators may run any code, so the addresses of arrays are taken last.
  void read(const Code* codes, std::span<PyObject* const> values, Forms forms) {
    auto* const sources = arena_.allocate<PyObject*>(values.size());
    uint64_t members = 0;  // Of the last list of arrays. A list of results has as many.
    for (size_t i = 0; i < values.size(); ++i) {
      const Code code = codes[i];
      openaclnnArgument& argument = arguments_[i] = {};
      sources[i] = nullptr;
      const bool is_none = values[i] == Py_None;
      if (is_none && code.is_output() && forms == Forms::of_omitted) {
        argument.count = code.is_list() ? members : 1;
        argument.forms = arena_.allocate<openaclnnForm>(argument.count);
        continue;
      }
      if (is_none && code.is_optional()) continue;
      PyObject* const source = code.is_list() ? snapshot(i, values[i]) : values[i];
      argument.count = code.is_list() ? static_cast<uint64_t>(PyTuple_Size(source)) : 1;
      if (code.item() == Code::Item::array) {
        sources[i] = source;
        if (code.is_list()) members = argument.count;
        if (code.is_output() && forms == Forms::of_given)
          argument.forms = arena_.allocate<openaclnnForm>(argument.count);
      } else if (code.item() == Code::Item::string) {
        argument.text = checked(PyBytes_AsString(keep(as_plain(i, -1, source))));
      } else {
        argument.numbers = read_each<openaclnnNumber>(i, code, source);
      }
    }
    for (size_t i = 0; i < values.size(); ++i) {
      if (sources[i] != nullptr)
        arguments_[i].arrays = read_each<openaclnnArray>(i, codes[i], sources[i]);
    }
  }

  PyObject* keep(Reference object) { return kept_.emplace_back(std::move(object)).get(); }

  // Another thread may change a list while the GIL is released.
  PyObject* snapshot(size_t position, PyObject* values) {
    if (PyTuple_CheckExact(values)) return values;
    if (PyList_CheckExact(values)) return keep(own(PyList_AsTuple(values)));
    return keep(call_python(package_->as_tuple, "OnO", op_, position, values));
  }

  Reference as_plain(size_t position, Py_ssize_t member, PyObject* value) const {
    return call_python(package_->as_plain, "OnnO", op_, position, member, value);
  }

  template <class Item>
  const Item* read_each(size_t position, Code code, PyObject* source) {
    const uint64_t count = arguments_[position].count;
    auto* const items = arena_.allocate<Item>(count);
    if (!code.is_list()) {
      read_one(position, -1, code, source, *items);
      return items;
    }
    for (Py_ssize_t member = 0; member < static_cast<Py_ssize_t>(count); ++member)
      read_one(position, member, code, checked(PyTuple_GetItem(source, member)), items[member]);
    return items;
  }

  void read_one(size_t position, Py_ssize_t member, Code code, PyObject* value,
                openaclnnArray& array) {
    if (arrays_.read(value, code.is_written(), array)) return;
    arrays_.read_view(call_python(package_->as_view, "OnnO", op_, position, member, value),
                      code.is_written(), array);
  }

  void read_one(size_t position, Py_ssize_t member, Code code, PyObject* value,
                openaclnnNumber& number) const {
    if (is_plain(code.item(), value) && read_number(value, number)) return;
    if (!read_number(as_plain(position, member, value).get(), number)) {
      PyErr_SetString(PyExc_SystemError, "a number has not been made plain");
      throw PythonError();
    }
  }

  static bool is_plain(Code::Item item, PyObject* value) {
    switch (item) {
      case Code::Item::truth:
        return PyBool_Check(value);
      case Code::Item::integer:
        return PyLong_CheckExact(value);
      case Code::Item::real:
        return PyFloat_CheckExact(value);
      case Code::Item::scalar:
        return PyFloat_CheckExact(value) || PyLong_CheckExact(value) || PyBool_Check(value);
      default:
        return false;
    }
  }

  static bool read_number(PyObject* value, openaclnnNumber& number) {
    if (PyFloat_CheckExact(value)) {
      number = {OPENACLNN_NUMBER_REAL, 0, PyFloat_AsDouble(value), 0};
    } else if (PyBool_Check(value)) {
      number = {OPENACLNN_NUMBER_BOOL, value == Py_True ? 1 : 0, 0, 0};
    } else if (PyComplex_CheckExact(value)) {
      number = {OPENACLNN_NUMBER_COMPLEX, 0, PyComplex_RealAsDouble(value),
                PyComplex_ImagAsDouble(value)};
    } else {
      int overflow = 0;
      number = {OPENACLNN_NUMBER_INTEGER, PyLong_AsLongLongAndOverflow(value, &overflow), 0, 0};
      if (overflow != 0) {
        const auto bits = static_cast<int64_t>(PyLong_AsUnsignedLongLong(value));
        number = {OPENACLNN_NUMBER_UNSIGNED, bits, 0, 0};
      }
      if (number.integer == -1 && PyErr_Occurred() != nullptr) {
        PyErr_Clear();
        return false;
      }
    }
    return true;
  }

  const Package* package_;
  PyObject* op_;
  const char* name_;
  Arena arena_;
  Arrays arrays_;
  std::pmr::vector<Reference> kept_;
  std::span<openaclnnArgument> arguments_;
};

}  // namespace walker
