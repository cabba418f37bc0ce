// What aclCreateTensor was told. Creation accepts any values; they are judged once, here, and an
// operator that is given the descriptor reports the verdict.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/extents.h"
#include "core/handles.h"
#include "core/measure.h"
#include "core/status.h"
#include "core/traits.h"
#include "core/view.h"

namespace openaclnn {

// These are only labels: frameworks set them by rank, on data that is laid out by its strides.
inline bool is_plain(aclFormat format) {
  switch (format) {
    case ACL_FORMAT_ND:
    case ACL_FORMAT_NC:
    case ACL_FORMAT_NCL:
    case ACL_FORMAT_NCHW:
    case ACL_FORMAT_NHWC:
    case ACL_FORMAT_HWCN:
    case ACL_FORMAT_NCDHW:
    case ACL_FORMAT_NDHWC:
      return true;
    default:
      return false;
  }
}

bool is_known(aclFormat format);

// Its axes and storage dims follow it in one allocation. Reading a long list takes as long as
// fetching its descriptors from memory, so they hold no spare room.
class Descriptor final {
 public:
  static constexpr HandleKind kKind = HandleKind::tensor;

  struct Fields {
    std::span<const int64_t> extents;  // At most kMaxRank, like `storage`.
    const int64_t* strides;  // One for each extent, or nullptr for row-major.
    int64_t offset;
    DType dtype;
    aclFormat format;
    std::span<const int64_t> storage;
    void* data;
  };

  static std::unique_ptr<Descriptor> make(const Fields& fields) {
    void* memory = operator new(sizeof(Descriptor) + fields.extents.size() * sizeof(Axis) +
                                fields.storage.size_bytes());
    return std::unique_ptr<Descriptor>(::new (memory) Descriptor(fields));
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  // The global one might be told the size of the class alone.
  static void operator delete(void* memory) { ::operator delete(memory); }

  const View& view() const { return view_; }
  aclFormat format() const { return format_; }
  std::span<const int64_t> storage() const {
    return {reinterpret_cast<const int64_t*>(view_.axis_array + view_.rank), storage_rank_};
  }
  Traits traits() const { return traits_; }
  void set_data(void* data) {
    view_.data = static_cast<std::byte*>(data);
    traits_ = Traits(view_);
  }

  // Whether it keeps the rules that hold for every operand of every operator.
  bool is_sound() const { return sound_; }

  // What a back end may let pass in a descriptor that is not sound.
  struct Leeway {
    bool fractal_nz = false;  // The format, as a label on data that is laid out by its strides.
    bool omitted_offset = false;  // Storage dims that count from the view's offset.
  };
  [[gnu::cold]] Status check(Label label, Leeway leeway) const;
  [[gnu::cold]] bool leaves_storage() const;

 private:
  static void* operator new(size_t bytes) { return ::operator new(bytes); }
  explicit Descriptor(const Fields& fields);

  bool within_storage(Reach reach) const;

  View view_;
  Traits traits_;
  bool sound_;
  uint8_t storage_rank_;
  aclFormat format_;
};

inline bool Descriptor::within_storage(Reach reach) const {
  if (view_.empty() || (view_.rank == 0 && view_.offset == 0)) return true;
  return reach.lowest >= 0 && (storage().empty() || reach.highest < saturating_product(storage()));
}

inline Descriptor::Descriptor(const Fields& fields)
    : storage_rank_(static_cast<uint8_t>(fields.storage.size())), format_(fields.format) {
  const std::span axes(reinterpret_cast<Axis*>(this + 1), fields.extents.size());
  lay_out(axes, fields.extents, fields.strides);
  auto* dim = reinterpret_cast<int64_t*>(axes.data() + axes.size());
  for (const int64_t given : fields.storage) *dim++ = given;

  view_.axis_array = axes.data();
  view_.origin = nullptr;
  view_.offset = fields.offset;
  view_.dtype = fields.dtype;
  view_.rank = static_cast<uint8_t>(axes.size());
  Reach reach;
  sound_ = measure(view_, reach) == Flaw::none && is_plain(format_) && within_storage(reach);
  set_data(fields.data);
}

}  // namespace openaclnn
