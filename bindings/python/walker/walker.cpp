// openaclnn._walker: reads runs of ordinary arrays and makes descriptors, which a Python loop does
// too slowly. It refuses nothing: it stops at whatever is unusual, and Python takes that array.
//
// It is not linked to the library, because the vendor's functions of the same names could then
// capture its calls. Its few functions on the stable ABI do not need nanobind.
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "dlpack.h"
#include "torch.h"
#include "view.h"

namespace {

using walker::Torch;
using walker::Type;
using walker::View;

using Reference = std::unique_ptr<PyObject, decltype([](PyObject* object) { Py_DECREF(object); })>;

// Returns the position of the first array that `read` declines, and the records of those before.
template <class Read>
PyObject* walk(PyObject* arrays, Py_ssize_t position, Read read) try {
  std::vector<int64_t> records;
  for (const Py_ssize_t count = PyTuple_Size(arrays); position < count; ++position) {
    View view;
    if (!read(PyTuple_GetItem(arrays, position), view)) break;
    view.append_to(records);
  }
  PyErr_Clear();  // Python meets the same failure, and explains it.
  const auto size = static_cast<Py_ssize_t>(records.size() * sizeof(int64_t));
  return Py_BuildValue("nN", position,
                       PyBytes_FromStringAndSize(reinterpret_cast<char*>(records.data()), size));
} catch (const std::bad_alloc&) {
  return PyErr_NoMemory();
}

PyObject* create_tensors(PyObject* /*module*/, PyObject* arguments) {
  const char* records = nullptr;
  Py_ssize_t size = 0;
  unsigned long long handles = 0;
  unsigned long long create = 0;
  if (PyArg_ParseTuple(arguments, "y#KK", &records, &size, &handles, &create) == 0) return nullptr;
  const auto* next = reinterpret_cast<const int64_t*>(records);
  const auto* end = reinterpret_cast<const int64_t*>(records + size);
  for (auto* handle = reinterpret_cast<aclTensor**>(handles); next != end; ++handle) {
    *handle = walker::create_tensor(reinterpret_cast<decltype(&aclCreateTensor)>(create), next);
    if (*handle == nullptr) return PyBool_FromLong(0);
  }
  return PyBool_FromLong(1);
}

PyObject* same_shapes(PyObject* /*module*/, PyObject* arguments) {
  const char* a = nullptr;
  const char* b = nullptr;
  Py_ssize_t a_size = 0;
  Py_ssize_t b_size = 0;
  if (PyArg_ParseTuple(arguments, "y#y#", &a, &a_size, &b, &b_size) == 0) return nullptr;
  // Lists of the same shapes have their records at the same places.
  if (a_size != b_size) return PyBool_FromLong(0);
  const auto* next_a = reinterpret_cast<const int64_t*>(a);
  const auto* next_b = reinterpret_cast<const int64_t*>(b);
  for (const auto* end = reinterpret_cast<const int64_t*>(a + a_size); next_a != end;) {
    if (!std::ranges::equal(walker::take_shape(next_a), walker::take_shape(next_b))) {
      return PyBool_FromLong(0);
    }
  }
  return PyBool_FromLong(1);
}

std::optional<Type> find_type(PyObject* types, const Reference& key) {
  // Not a borrowed reference: without the GIL, another thread may replace the entry.
  const Reference type(key ? PyObject_GetItem(types, key.get()) : nullptr);
  if (!type) return std::nullopt;
  return Type{static_cast<aclDataType>(PyLong_AsLong(PyTuple_GetItem(type.get(), 0))),
              PyLong_AsLong(PyTuple_GetItem(type.get(), 1))};
}

bool read_buffer(const Py_buffer& buffer, View& view) {
  if (buffer.ndim > OPENACLNN_MAX_RANK) return false;
  view.address = reinterpret_cast<uint64_t>(buffer.buf);
  view.rank = buffer.ndim;
  for (int axis = 0; axis < view.rank; ++axis) {
    if (buffer.strides[axis] % buffer.itemsize != 0) return false;
    view.shape[axis] = buffer.shape[axis];
    view.strides[axis] = buffer.strides[axis] / buffer.itemsize;
  }
  return view.measure();
}

PyObject* walk_numpy(PyObject* /*module*/, PyObject* arguments) {
  PyObject* arrays = nullptr;
  Py_ssize_t start = 0;
  PyTypeObject* ndarray = nullptr;
  PyObject* types = nullptr;
  int written = 0;
  if (PyArg_ParseTuple(arguments, "O!nO!O!p", &PyTuple_Type, &arrays, &start, &PyDict_Type, &types,
                       &PyType_Type, &ndarray, &written) == 0) {
    return nullptr;
  }
  const Reference attribute(PyUnicode_InternFromString("dtype"));
  if (!attribute) return nullptr;
  Reference last_dtype;
  std::optional<Type> type;
  return walk(arrays, start, [&](PyObject* array, View& view) {
    if (Py_TYPE(array) != ndarray) return false;
    Reference dtype(PyObject_GetAttr(array, attribute.get()));
    if (!dtype) return false;
    if (dtype != last_dtype) type = find_type(types, dtype);
    last_dtype = std::move(dtype);
    // No format is asked for, since the types of ml_dtypes have none.
    Py_buffer buffer;
    if (!type || PyObject_GetBuffer(array, &buffer, PyBUF_STRIDES) != 0) return false;
    view.type = *type;
    const bool usable = (written == 0 || buffer.readonly == 0) && read_buffer(buffer, view);
    PyBuffer_Release(&buffer);
    return usable;
  });
}

PyObject* find_torch(PyObject* /*module*/, PyObject* arguments) {
  unsigned long long library = 0;
  Py_ssize_t offset = 0;
  if (PyArg_ParseTuple(arguments, "Kn", &library, &offset) == 0) return nullptr;
  Torch torch;
  torch.handle_offset = offset;
  if (!torch.find(reinterpret_cast<void*>(library))) return Py_NewRef(Py_None);
  return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(&torch), sizeof torch);
}

int to_torch(PyObject* bytes, Torch* torch) {
  const char* functions = PyBytes_AsString(bytes);
  if (functions != nullptr) std::memcpy(torch, functions, sizeof *torch);
  return functions != nullptr ? 1 : 0;
}

PyObject* walk_torch(PyObject* /*module*/, PyObject* arguments) {
  PyObject* arrays = nullptr;
  Py_ssize_t start = 0;
  Torch torch;
  PyTypeObject* tensor_class = nullptr;
  PyTypeObject* parameter_class = nullptr;
  PyObject* types = nullptr;
  int grad_enabled = 0;
  int needs_version = 0;
  if (PyArg_ParseTuple(arguments, "O!nO&O!O!O!pp", &PyTuple_Type, &arrays, &start, to_torch, &torch,
                       &PyDict_Type, &types, &PyType_Type, &tensor_class, &PyType_Type,
                       &parameter_class, &grad_enabled, &needs_version) == 0) {
    return nullptr;
  }
  int32_t last_dtype = -1;
  std::optional<Type> type;
  return walk(arrays, start, [&](PyObject* object, View& view) {
    if (Py_TYPE(object) != tensor_class && Py_TYPE(object) != parameter_class) return false;
    const Torch::Handle tensor = torch.handle_in(object);
    int32_t dtype = 0;
    if (torch.get_dtype(tensor, &dtype) != 0) return false;
    if (dtype != last_dtype) type = find_type(types, Reference(PyLong_FromLong(dtype)));
    last_dtype = dtype;
    if (!type) return false;
    view.type = *type;
    if (needs_version != 0 && torch.is_inference(tensor)) return false;
    return torch.is_plain(tensor, grad_enabled != 0) && torch.read(tensor, view);
  });
}

PyObject* read_capsule(PyObject* /*module*/, PyObject* capsule) {
  const dlpack::Tensor* tensor = nullptr;
  std::optional<uint64_t> flags;
  if (PyCapsule_IsValid(capsule, "dltensor") != 0) {
    tensor = static_cast<const dlpack::Tensor*>(PyCapsule_GetPointer(capsule, "dltensor"));
  } else if (PyCapsule_IsValid(capsule, "dltensor_versioned") != 0) {
    const auto* versioned = static_cast<const dlpack::VersionedTensor*>(
        PyCapsule_GetPointer(capsule, "dltensor_versioned"));
    if (versioned->version.major == dlpack::kMajorVersion) {
      tensor = &versioned->tensor;
      flags = versioned->flags;
    }
  }
  if (tensor == nullptr) return Py_NewRef(Py_None);
  return Py_BuildValue("Ni(iii)iKKK",
                       flags ? PyLong_FromUnsignedLongLong(*flags) : Py_NewRef(Py_None),
                       tensor->device_type, tensor->type_code, tensor->bits, tensor->lanes,
                       tensor->rank, static_cast<unsigned long long>(tensor->address()),
                       reinterpret_cast<unsigned long long>(tensor->shape),
                       reinterpret_cast<unsigned long long>(tensor->strides));
}

PyMethodDef methods[] = {
    {"walk_numpy", walk_numpy, METH_VARARGS, nullptr},
    {"find_torch", find_torch, METH_VARARGS, nullptr},
    {"walk_torch", walk_torch, METH_VARARGS, nullptr},
    {"create_tensors", create_tensors, METH_VARARGS, nullptr},
    {"same_shapes", same_shapes, METH_VARARGS, nullptr},
    {"read_capsule", read_capsule, METH_O, nullptr},
    {},
};

PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},  // The module has no state.
#endif
    {},
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_walker", nullptr, 0, methods, slots, nullptr, nullptr, nullptr,
};

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier): Python derives it from the name of the module.
PyMODINIT_FUNC PyInit__walker() { return PyModuleDef_Init(&definition); }
