// Reads the arrays of one call. It refuses none: Python describes or refuses what is unusual.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "arena.h"
#include "interpreter.h"
#include "ndarray.h"
#include "torch.h"

namespace walker {

// What the package provides. _walker.pyi describes each.
struct Package {
  PyObject* ndarray_class;
  PyObject* numpy_types;
  PyObject* device_class;
  PyObject* view_attribute;
  PyObject* as_view;
  PyObject* as_plain;
  PyObject* as_tuple;
  PyObject* as_error;
  std::atomic<const Torch*> torch;  // Null until a tensor has been met.
};

class Arrays {
 public:
  Arrays(const Package& package, Arena& arena)
      : package_(&package),
        arena_(&arena),
        written_tensors_(arena.resource()),
        written_views_(arena.resource()),
        views_(arena.resource()) {}

  // Returns whether it is ordinary. The caller keeps it alive.
  bool read(PyObject* object, bool written, openaclnnArray& array) {
    const auto* const type = reinterpret_cast<PyObject*>(Py_TYPE(object));
    if (type == package_->ndarray_class) return read_ndarray(object, written, array);
    if (type == package_->device_class) {
      read_view(own(PyObject_GetAttr(object, package_->view_attribute)), written, array);
      return true;
    }
    if (torch_ == nullptr) torch_ = package_->torch.load(std::memory_order_acquire);
    return torch_ != nullptr && (type == torch_->tensor_class || type == torch_->parameter_class) &&
           read_tensor(object, written, array);
  }

  // Takes a `View` of _view.py, which says what its record holds.
  void read_view(Reference view, bool written, openaclnnArray& array) {
    PyObject* const record = checked(PyTuple_GetItem(view.get(), 0));
    const auto* const words = reinterpret_cast<const int64_t*>(checked(PyBytes_AsString(record)));
    array = {reinterpret_cast<openaclnnBuffer*>(words[0]),
             reinterpret_cast<void*>(words[1]),
             words[2],
             &words[5],
             &words[5 + words[4]],
             static_cast<int32_t>(words[4]),
             static_cast<aclDataType>(words[3])};
    PyObject* const on_write = written ? checked(PyTuple_GetItem(view.get(), 1)) : Py_None;
    views_.push_back(std::move(view));
    if (on_write != Py_None) written_views_.push_back(on_write);
  }

  // Otherwise autograd would use a saved tensor that has changed, and give wrong gradients. No
  // bytecode runs between the write and this, so no KeyboardInterrupt can come between them.
  void mark_written() const {
    for (const Torch::Handle tensor : written_tensors_) torch_->bump_version(tensor);
    for (PyObject* const on_write : written_views_) call_python(on_write, nullptr);
  }

 private:
  static Type find_type(PyObject* types, PyObject* key) {
    // Not a borrowed reference: without the GIL, another thread may replace the entry.
    const Reference type(PyObject_GetItem(types, key));
    if (!type) {
      PyErr_Clear();
      return {};
    }
    return {static_cast<aclDataType>(PyLong_AsLong(PyTuple_GetItem(type.get(), 0))),
            PyLong_AsLong(PyTuple_GetItem(type.get(), 1))};
  }

  bool read_ndarray(PyObject* object, bool written, openaclnnArray& array) {
    const auto& ndarray = *reinterpret_cast<const Ndarray*>(object);
    if (ndarray.dtype != numpy_dtype_.get() || numpy_type_.size == 0) {
      numpy_dtype_.reset(Py_NewRef(ndarray.dtype));
      numpy_type_ = find_type(package_->numpy_types, ndarray.dtype);
    }
    return numpy_type_.size != 0 && (!written || ndarray.is_writable()) &&
           ndarray.read(numpy_type_, *arena_, array);
  }

  bool read_tensor(PyObject* object, bool written, openaclnnArray& array) {
    if (!torch_needs_python_)
      torch_needs_python_ = call_python(torch_->needs_python, nullptr).get() != Py_False;
    const Torch::Handle tensor = torch_->handle_in(object);
    int32_t dtype = 0;
    if (*torch_needs_python_ || torch_->get_dtype(tensor, &dtype) != 0) return false;
    if (dtype != torch_dtype_) {
      torch_dtype_ = dtype;
      torch_type_ = find_type(torch_->types, own(PyLong_FromLong(dtype)).get());
    }
    if (torch_type_.size == 0 || !torch_->is_plain(tensor) ||
        !torch_->read(tensor, torch_type_, *arena_, array)) {
      return false;
    }
    if (!written) return true;
    if (torch_->is_inference(tensor)) return torch_->is_inference_mode_enabled();  // No version.
    written_tensors_.push_back(tensor);
    return true;
  }

  const Package* package_;
  Arena* arena_;
  const Torch* torch_ = nullptr;
  std::optional<bool> torch_needs_python_;
  // The last type of each library, which the next array nearly always has too.
  Reference numpy_dtype_;
  Type numpy_type_;
  int32_t torch_dtype_ = -1;
  Type torch_type_;
  std::pmr::vector<Torch::Handle> written_tensors_;
  std::pmr::vector<PyObject*> written_views_;
  std::pmr::vector<Reference> views_;
};

}  // namespace walker
