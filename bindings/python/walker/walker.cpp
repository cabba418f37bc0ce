// openaclnn._walker: makes descriptors for runs of ordinary arrays, which a Python loop does too
// slowly. It refuses nothing: it stops at whatever is unusual, and Python takes that array.
//
// It is not linked to the library, because the vendor's functions of the same names could then
// capture its calls. Three functions on the stable ABI are too few to need nanobind.
#include <Python.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "dlpack.h"
#include "openaclnn/openaclnn.h"

namespace {

using Reference = std::unique_ptr<PyObject, decltype([](PyObject* object) { Py_DECREF(object); })>;

// A converter for PyArg_ParseTuple, from an int to any pointer.
template <class Pointer>
int to_pointer(PyObject* address, Pointer* out) {
  *out = reinterpret_cast<Pointer>(PyLong_AsVoidPtr(address));
  return PyErr_Occurred() == nullptr ? 1 : 0;
}

struct View {
  uint64_t address;
  aclDataType type;
  int64_t item_size;
  int rank;
  std::array<int64_t, OPENACLNN_MAX_RANK> shape;
  std::array<int64_t, OPENACLNN_MAX_RANK> strides;
  // The lowest element and the end of the highest, in elements from `address`.
  int64_t low;
  int64_t end;

  // Sets `low` and `end`. Empty views, which are rare and have rules of their own, are declined.
  bool measure() {
    low = 0;
    end = 1;
    for (int axis = 0; axis < rank; ++axis) {
      int64_t reach = 0;
      int64_t& side = strides[axis] < 0 ? low : end;
      if (shape[axis] <= 0 || __builtin_mul_overflow(shape[axis] - 1, strides[axis], &reach) ||
          __builtin_add_overflow(side, reach, &side)) {
        return false;
      }
    }
    constexpr int64_t kLimit = int64_t{1} << 56;
    return address != 0 && low > -kLimit && end < kLimit;
  }
};

// The arguments that both walks take.
struct Walk {
  PyObject* arrays = nullptr;
  Py_ssize_t position = 0;
  aclTensor** handles = nullptr;
  decltype(&aclCreateTensor) create = nullptr;

  // Returns the position of the first array that `read` declines.
  template <class Read>
  PyObject* run(Read read) {
    for (const Py_ssize_t count = PyTuple_Size(arrays); position < count; ++position) {
      View view;
      if (!read(PyTuple_GetItem(arrays, position), view)) break;
      const int64_t storage = view.end - view.low;
      auto* base = reinterpret_cast<void*>(view.address + view.low * view.item_size);
      handles[position] = create(view.shape.data(), view.rank, view.type, view.strides.data(),
                                 -view.low, ACL_FORMAT_ND, &storage, 1, base);
      if (handles[position] == nullptr) break;
    }
    PyErr_Clear();  // Python meets the same failure, and explains it.
    return PyLong_FromSsize_t(position);
  }
};

int to_walk(PyObject* tuple, Walk* walk) {
  return PyArg_ParseTuple(tuple, "O!nO&O&", &PyTuple_Type, &walk->arrays, &walk->position,
                          to_pointer<aclTensor**>, &walk->handles,
                          to_pointer<decltype(Walk::create)>, &walk->create);
}

std::optional<aclDataType> find_type(PyObject* types, const Reference& key) {
  PyObject* type = key ? PyDict_GetItemWithError(types, key.get()) : nullptr;
  if (type == nullptr) return std::nullopt;
  return static_cast<aclDataType>(PyLong_AsLong(type));
}

bool read_buffer(const Py_buffer& buffer, View& view) {
  if (buffer.ndim > OPENACLNN_MAX_RANK) return false;
  view.address = reinterpret_cast<uint64_t>(buffer.buf);
  view.item_size = buffer.itemsize;
  view.rank = buffer.ndim;
  for (int axis = 0; axis < view.rank; ++axis) {
    if (buffer.strides[axis] % buffer.itemsize != 0) return false;
    view.shape[axis] = buffer.shape[axis];
    view.strides[axis] = buffer.strides[axis] / buffer.itemsize;
  }
  return view.measure();
}

PyObject* walk_numpy(PyObject* /*module*/, PyObject* arguments) {
  Walk walk;
  PyTypeObject* ndarray = nullptr;
  PyObject* types = nullptr;
  int written = 0;
  if (PyArg_ParseTuple(arguments, "O&O!O!p", to_walk, &walk, &PyType_Type, &ndarray, &PyDict_Type,
                       &types, &written) == 0) {
    return nullptr;
  }
  const Reference dtype(PyUnicode_InternFromString("dtype"));
  if (!dtype) return nullptr;
  return walk.run([&](PyObject* array, View& view) {
    if (Py_TYPE(array) != ndarray) return false;
    const auto type = find_type(types, Reference(PyObject_GetAttr(array, dtype.get())));
    // No format is asked for, since the types of ml_dtypes have none.
    Py_buffer buffer;
    if (!type || PyObject_GetBuffer(array, &buffer, PyBUF_STRIDES) != 0) return false;
    view.type = *type;
    const bool usable = (written == 0 || buffer.readonly == 0) && read_buffer(buffer, view);
    PyBuffer_Release(&buffer);
    return usable;
  });
}

// Functions that PyTorch's libraries export. _torch.py finds them, and says why.
struct Torch {
  using Handle = void* const*;  // an `at::Tensor*`: it points to a `c10::TensorImpl*`

  const dlpack::ExchangeApi* exchange = nullptr;
  bool (*is_neg)(Handle) = nullptr;
  bool (*requires_grad)(void* implementation) = nullptr;
  int32_t (*storage_offset)(Handle, int64_t* elements) = nullptr;
  int32_t (*storage_size)(Handle, int64_t* bytes) = nullptr;

  bool read(PyObject* object, bool grad_enabled, dlpack::Tensor& tensor, View& view) const {
    if (exchange->export_borrowed(object, &tensor) != 0 || tensor.device_type != dlpack::kCpu ||
        tensor.rank > OPENACLNN_MAX_RANK || tensor.lanes != 1 ||
        (tensor.rank > 0 && tensor.strides == nullptr)) {
      return false;
    }
    view.address = tensor.address();
    view.item_size = tensor.bits / 8;
    view.rank = tensor.rank;
    for (int axis = 0; axis < view.rank; ++axis) {
      view.shape[axis] = tensor.shape[axis];
      view.strides[axis] = tensor.strides[axis];
    }
    const auto* handle = reinterpret_cast<Handle>(object + 1);
    int64_t offset = 0;
    int64_t size = 0;
    return view.measure() && !is_neg(handle) && !(grad_enabled && requires_grad(*handle)) &&
           storage_offset(handle, &offset) == 0 && storage_size(handle, &size) == 0 &&
           (offset + view.end) * view.item_size <= size &&
           // The storage of a functionalized tensor has a size and no data.
           view.address != static_cast<uint64_t>(offset * view.item_size);
  }
};

int to_torch(PyObject* tuple, Torch* torch) {
  PyObject* capsule = nullptr;
  if (PyArg_ParseTuple(tuple, "OO&O&O&O&", &capsule, to_pointer<decltype(Torch::is_neg)>,
                       &torch->is_neg, to_pointer<decltype(Torch::requires_grad)>,
                       &torch->requires_grad, to_pointer<decltype(Torch::storage_offset)>,
                       &torch->storage_offset, to_pointer<decltype(Torch::storage_size)>,
                       &torch->storage_size) == 0) {
    return 0;
  }
  torch->exchange =
      static_cast<const dlpack::ExchangeApi*>(PyCapsule_GetPointer(capsule, "dlpack_exchange_api"));
  return torch->exchange != nullptr ? 1 : 0;
}

PyObject* walk_torch(PyObject* /*module*/, PyObject* arguments) {
  Walk walk;
  Torch torch;
  PyTypeObject* tensor_class = nullptr;
  PyTypeObject* parameter_class = nullptr;
  PyObject* types = nullptr;
  int grad_enabled = 0;
  if (PyArg_ParseTuple(arguments, "O&O&O!O!O!p", to_walk, &walk, to_torch, &torch, &PyType_Type,
                       &tensor_class, &PyType_Type, &parameter_class, &PyDict_Type, &types,
                       &grad_enabled) == 0) {
    return nullptr;
  }
  if (torch.exchange->version.major != dlpack::kMajorVersion ||
      torch.exchange->export_borrowed == nullptr) {
    return PyLong_FromSsize_t(walk.position);
  }
  long last_key = -1;
  std::optional<aclDataType> type;
  return walk.run([&](PyObject* object, View& view) {
    if (Py_TYPE(object) != tensor_class && Py_TYPE(object) != parameter_class) return false;
    dlpack::Tensor tensor{};
    if (!torch.read(object, grad_enabled != 0, tensor, view)) return false;
    if (const long key = tensor.type_code * 256L + tensor.bits; key != last_key) {
      type = find_type(types, Reference(PyLong_FromLong(key)));
      last_key = key;
    }
    view.type = type.value_or(ACL_DT_UNDEFINED);
    return type.has_value();
  });
}

PyObject* read_capsule(PyObject* /*module*/, PyObject* capsule) {
  const dlpack::Tensor* tensor = nullptr;
  unsigned long long flags = 0;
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
  if (tensor == nullptr) Py_RETURN_NONE;
  return Py_BuildValue("Ki(iii)iKKK", flags, tensor->device_type, tensor->type_code, tensor->bits,
                       tensor->lanes, tensor->rank,
                       static_cast<unsigned long long>(tensor->address()),
                       reinterpret_cast<unsigned long long>(tensor->shape),
                       reinterpret_cast<unsigned long long>(tensor->strides));
}

PyMethodDef methods[] = {
    {"walk_numpy", walk_numpy, METH_VARARGS, nullptr},
    {"walk_torch", walk_torch, METH_VARARGS, nullptr},
    {"read_capsule", read_capsule, METH_O, nullptr},
    {},
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_walker", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr,
};

}  // namespace

PyMODINIT_FUNC PyInit__walker() { return PyModuleDef_Init(&definition); }
