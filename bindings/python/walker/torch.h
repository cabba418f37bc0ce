// Reads a PyTorch tensor through functions that the loaded PyTorch exports.
//
// DLPack does not tell whether a tensor is lazily negated, needs a gradient or has outlived its
// storage, and asking through Python takes as long as all of `torch._foreach_copy_` on small
// tensors. Most of these functions are PyTorch's stable C interface. The other four are C++, and
// their mangled names pin their parameters.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>

#include "view.h"

namespace walker {

struct Torch {
  using Handle = void* const*;  // An `at::Tensor*`, which points to a `c10::TensorImpl*`.
  template <class T>
  using Getter = int32_t (*)(Handle, T*);  // Returns 0 on success.

  Getter<int32_t> get_dtype;
  Getter<int32_t> get_device_type;
  Getter<int64_t> get_dim;
  Getter<int64_t*> get_sizes;
  Getter<int64_t*> get_strides;
  Getter<void*> get_data_ptr;
  Getter<int64_t> get_storage_offset;
  Getter<int64_t> get_storage_size;
  bool (*is_neg)(Handle);
  bool (*is_inference)(Handle);
  // False for sparse and opaque layouts. The C interface of older releases cannot tell them.
  bool (*has_storage)(void* implementation);
  bool (*requires_grad)(void* implementation);
  int32_t cpu;
  ptrdiff_t handle_offset;  // Where a Python tensor holds its `at::Tensor`. _torch.py finds it.

  Handle handle_in(const void* object) const {
    return reinterpret_cast<Handle>(static_cast<const std::byte*>(object) + handle_offset);
  }

  // Returns whether `library` has every function.
  bool find(void* library) {
    bool found = true;
    const auto bind = [&]<class Function>(Function& function, const char* name) {
      function = reinterpret_cast<Function>(dlsym(library, name));
      found = found && function != nullptr;
    };
    const auto constant = [&](const char* name) {
      int32_t (*function)() = nullptr;
      bind(function, name);
      return function != nullptr ? function() : 0;
    };
    bind(get_dtype, "aoti_torch_get_dtype");
    bind(get_device_type, "aoti_torch_get_device_type");
    bind(get_dim, "aoti_torch_get_dim");
    bind(get_sizes, "aoti_torch_get_sizes");
    bind(get_strides, "aoti_torch_get_strides");
    bind(get_data_ptr, "aoti_torch_get_data_ptr");
    bind(get_storage_offset, "aoti_torch_get_storage_offset");
    bind(get_storage_size, "aoti_torch_get_storage_size");
    bind(is_neg, "_ZN2at6native6is_negERKNS_6TensorE");
    bind(is_inference, "_ZN2at6native12is_inferenceERKNS_6TensorE");
    bind(has_storage, "_ZNK3c1010TensorImpl11has_storageEv");
    bind(requires_grad, "_ZNK3c1010TensorImpl13requires_gradEv");
    cpu = constant("aoti_torch_device_type_cpu");
    return found;
  }

  bool is_plain(Handle tensor, bool grad_enabled) const {
    int32_t device = 0;
    return get_device_type(tensor, &device) == 0 && device == cpu && has_storage(*tensor) &&
           !is_neg(tensor) && !(grad_enabled && requires_grad(*tensor));
  }

  // Fills in all of `view` but its type, and returns whether it lies within real storage.
  bool read(Handle tensor, View& view) const {
    int64_t rank = 0;
    int64_t* sizes = nullptr;
    int64_t* strides = nullptr;
    void* data = nullptr;
    int64_t offset = 0;
    int64_t bytes = 0;
    if (get_dim(tensor, &rank) != 0 || rank > OPENACLNN_MAX_RANK ||
        get_sizes(tensor, &sizes) != 0 || get_strides(tensor, &strides) != 0 ||
        get_data_ptr(tensor, &data) != 0 || get_storage_offset(tensor, &offset) != 0 ||
        get_storage_size(tensor, &bytes) != 0) {
      return false;
    }
    view.address = reinterpret_cast<uint64_t>(data);
    view.rank = static_cast<int>(rank);
    for (int axis = 0; axis < view.rank; ++axis) {
      view.shape[axis] = sizes[axis];
      view.strides[axis] = strides[axis];
    }
    // The storage of a functionalized tensor has a size, and starts at address 0.
    return view.measure() && (offset + view.end) * view.type.size <= bytes &&
           view.address != static_cast<uint64_t>(offset * view.type.size);
  }
};

}  // namespace walker
