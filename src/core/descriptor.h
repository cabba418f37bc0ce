// What aclCreateTensor was told. Creation accepts any values; they are judged once, here, and an
// operator that is given the descriptor reports the verdict.
#pragma once

#include <cstdint>
#include <span>

#include "core/allocation.h"
#include "core/status.h"
#include "core/view.h"

namespace openaclnn {

bool is_known(aclFormat format);

class Descriptor {
 public:
  struct Fields {
    std::span<const int64_t> extents;  // At most kMaxRank, like `storage`.
    const int64_t* strides;  // One for each extent, or nullptr for row-major.
    int64_t offset;
    DType dtype;
    aclFormat format;
    std::span<const int64_t> storage;
    void* data;
  };

  explicit Descriptor(const Fields& fields);
  Descriptor& operator=(Descriptor&& other) noexcept;

  const View& view() const { return view_; }
  aclFormat format() const { return format_; }
  std::span<const int64_t> storage() const { return storage_.span(); }
  void set_data(void* data) { view_.data = static_cast<std::byte*>(data); }

  // The rules that hold for every operand of every operator.
  Status check(Label label) const { return sound_ ? kOk : explain(label); }

 private:
  static constexpr size_t kInlineRank = 4;

  [[gnu::cold]] Status explain(Label label) const;
  bool within_storage(Reach reach) const;

  // What phase one reads comes first, to share cache lines.
  View view_;
  bool sound_;
  aclFormat format_;
  InlineArray<Axis, kInlineRank> axes_;
  InlineArray<int64_t, kInlineRank> storage_;
};

}  // namespace openaclnn
