// Reads a PyTorch tensor through functions that the loaded PyTorch exports.
//
// DLPack does not tell whether a tensor is lazily negated, needs a gradient or has outlived its
// storage, and asking through Python takes as long as all of `torch._foreach_copy_` on small
// tensors. Half of these functions are PyTorch's stable C interface. The others are C++, and their
// mangled names pin their parameters.
#pragma once

#include <cstddef>
#include <cstdint>

#include "arena.h"
#include "library.h"

namespace walker {

struct Torch {
  using Handle = void* const*;  // An `at::Tensor*`, which points to a `c10::TensorImpl*`.
  template <class T>
  using Getter = int32_t (*)(Handle, T*);  // Returns 0 on success.

  // These come from _torch.py.
  ptrdiff_t handle_offset;  // Where a Python tensor holds its `at::Tensor`.
  PyObject* tensor_class;
  PyObject* parameter_class;
  PyObject* types;  // By PyTorch's number for each.
  PyObject* needs_python;  // Tells whether this thread's tensors need a closer look just now.

  Getter<int32_t> get_dtype;
  Getter<int32_t> get_device_type;
  Getter<int64_t> get_dim;
  Getter<int64_t*> get_sizes;
  Getter<int64_t*> get_strides;
  Getter<void*> get_data_ptr;
  Getter<int64_t> get_storage_offset;
  Getter<int64_t> get_storage_size;
  int32_t (*cpu)();
  bool (*is_neg)(Handle);
  bool (*is_inference)(Handle);
  void (*bump_version)(Handle);
  // False for sparse and opaque layouts. The C interface of older releases cannot tell them.
  bool (*has_storage)(void* implementation);
  bool (*requires_grad)(void* implementation);
  bool (*is_grad_enabled)();
  bool (*is_inference_mode_enabled)();

  void find(Symbols& symbols) {
    symbols.bind(get_dtype, "aoti_torch_get_dtype");
    symbols.bind(get_device_type, "aoti_torch_get_device_type");
    symbols.bind(get_dim, "aoti_torch_get_dim");
    symbols.bind(get_sizes, "aoti_torch_get_sizes");
    symbols.bind(get_strides, "aoti_torch_get_strides");
    symbols.bind(get_data_ptr, "aoti_torch_get_data_ptr");
    symbols.bind(get_storage_offset, "aoti_torch_get_storage_offset");
    symbols.bind(get_storage_size, "aoti_torch_get_storage_size");
    symbols.bind(cpu, "aoti_torch_device_type_cpu");
    symbols.bind(is_neg, "_ZN2at6native6is_negERKNS_6TensorE");
    symbols.bind(is_inference, "_ZN2at6native12is_inferenceERKNS_6TensorE");
    symbols.bind(bump_version, "_ZN5torch8autograd4impl12bump_versionERKN2at6TensorE");
    symbols.bind(has_storage, "_ZNK3c1010TensorImpl11has_storageEv");
    symbols.bind(requires_grad, "_ZNK3c1010TensorImpl13requires_gradEv");
    symbols.bind(is_grad_enabled, "_ZN3c108GradMode10is_enabledEv");
    symbols.bind(is_inference_mode_enabled, "_ZN3c1013InferenceMode10is_enabledEv");
  }

  Handle handle_in(const void* object) const {
    return reinterpret_cast<Handle>(static_cast<const std::byte*>(object) + handle_offset);
  }

  bool is_plain(Handle tensor) const {
    int32_t device = 0;
    return get_device_type(tensor, &device) == 0 && device == cpu() && has_storage(*tensor) &&
           !is_neg(tensor) && !(requires_grad(*tensor) && is_grad_enabled());
  }

  // Returns whether it has elements, and they lie within real storage.
  bool read(Handle tensor, Type type, Arena& arena, openaclnnArray& array) const {
    int64_t rank = 0;
    int64_t* sizes = nullptr;
    int64_t* strides = nullptr;
    void* data = nullptr;
    int64_t offset = 0;
    int64_t bytes = 0;
    if (get_dim(tensor, &rank) != 0 || get_sizes(tensor, &sizes) != 0 ||
        get_strides(tensor, &strides) != 0 || get_data_ptr(tensor, &data) != 0 ||
        get_storage_offset(tensor, &offset) != 0 || get_storage_size(tensor, &bytes) != 0) {
      return false;
    }
    const auto axes = static_cast<size_t>(rank);
    int64_t last = offset;
    for (size_t axis = 0; axis < axes; ++axis) {
      int64_t reach = 0;
      if (sizes[axis] <= 0 || strides[axis] < 0 ||
          __builtin_mul_overflow(sizes[axis] - 1, strides[axis], &reach) ||
          __builtin_add_overflow(last, reach, &last)) {
        return false;
      }
    }
    // The storage of a functionalized tensor has a size, and starts at address 0.
    if (last >= bytes / type.size || data == nullptr ||
        reinterpret_cast<int64_t>(data) == offset * type.size) {
      return false;
    }
    array = {nullptr,
             data,
             0,
             arena.keep(sizes, axes),
             arena.keep(strides, axes),
             static_cast<int32_t>(rank),
             type.code};
    return true;
  }
};

}  // namespace walker
