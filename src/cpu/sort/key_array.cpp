#include "cpu/sort/key_array.h"

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"

namespace openaclnn::cpu {

KeyArray::KeyArray(const View& input, DType dtype)
    : SortKeys(dtype, SortOrder::ascending), keys_(ACL_INT64, {input.count}) {
  const DenseInput dense(input, dtype);
  Parallel(input.count, element_size() + keys_.size)
      .run([&](int64_t first, int64_t end, std::byte*) {
        make(dense.elements() + first * element_size(), end - first,
             keys_.elements<int64_t>() + first);
      });
}

}  // namespace openaclnn::cpu
