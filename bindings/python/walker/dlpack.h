// The parts of DLPack 1.x that this module reads. Distributions ship headers from before 1.0, and a
// build cannot count on a download, so the layouts, which are frozen, are restated here.
#pragma once

#include <cstdint>

namespace dlpack {

constexpr uint32_t kMajorVersion = 1;

struct Version {
  uint32_t major;
  uint32_t minor;
};

// A legacy capsule points at one of these.
struct Tensor {
  void* data;
  int32_t device_type;
  int32_t device_id;
  int32_t rank;
  uint8_t type_code;
  uint8_t bits;
  uint16_t lanes;
  int64_t* shape;
  int64_t* strides;  // null from old producers, for row-major
  uint64_t byte_offset;

  uint64_t address() const {
    return data == nullptr ? 0 : reinterpret_cast<uint64_t>(data) + byte_offset;
  }
};

struct VersionedTensor {
  Version version;
  void* manager;
  void* deleter;
  uint64_t flags;
  Tensor tensor;
};

}  // namespace dlpack
