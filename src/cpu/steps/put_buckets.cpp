// Applying Put's updates a part of the target at a time, so that few pages are in use at once.
// It goes in rounds: threads sort a share of the updates each, and then take whole buckets.
#include <algorithm>
#include <new>
#include <vector>

#include "core/allocation.h"
#include "cpu/engine/pass.h"
#include "cpu/engine/pool.h"
#include "cpu/kernels/buckets.h"
#include "cpu/steps/put.h"

namespace openaclnn::cpu {
namespace {

// With more, the buckets of each would be mostly empty chunks.
constexpr int64_t kMaxSorters = 8;

void sort(const Put& put, int64_t begin, int64_t end, Buckets& buckets) {
  buckets.clear();
  UpdateReader reader(put, begin);
  for (; begin < end; begin += kBatch) buckets.add(reader.next(std::min(kBatch, end - begin)));
}

void run_round(const Put& put, int64_t first, int64_t count, std::span<Buckets> sorted,
               Distance distance) {
  const int64_t sorters = std::ssize(sorted);
  const auto sort_share = [&](int64_t sorter) {
    const Share share{sorter, sorter + 1, sorters};
    sort(put, first + share.first_of(count), first + share.end_of(count),
         sorted[static_cast<size_t>(sorter)]);
  };
  const auto apply_bucket = [&](int64_t bucket) {
    for (const Buckets& buckets : sorted) {
      buckets.for_each_chunk(static_cast<uint32_t>(bucket),
                             [&](const Updates& updates) { put.scatter(updates, distance); });
    }
  };
  run_job({sorters, sort_share, /*worth_waking=*/true}, sorters);
  run_job({Buckets::kCount, apply_bucket, /*worth_waking=*/true}, Pass::threads());
}

}  // namespace

bool try_by_buckets(const Put& put, const IndexSurvey& survey) {
  const Thresholds& limits = thresholds();
  const int64_t sorters = std::min(Pass::threads(), kMaxSorters);
  const Bounds distances = put.distances_of(survey.bounds());
  const int64_t bytes = distances.count() * put.target.size;
  // Owners would divide the pages between them.
  const int64_t bytes_per_core = sorters > 1 ? bytes / 2 : bytes;
  if (bytes_per_core < limits.put_bucketed_target || distances.highest > INT32_MAX) return false;

  const int64_t round =
      std::min(put.index.count, limits.put_round_bytes / (Buckets::kIndexSize + put.values.size));
  const Buckets::Shape shape{distances, put.values.size, round / sorters + 1,
                             limits.put_chunk_bytes};
  // One block, which the allocator keeps for the next call. Several it would give back.
  std::unique_ptr<std::byte[]> storage;
  std::vector<Buckets> sorted;
  try {
    storage = allocate_array<std::byte>(static_cast<uint64_t>(sorters * shape.storage_bytes()));
    sorted.reserve(static_cast<size_t>(sorters));
  } catch (const std::bad_alloc&) {
    return false;
  }
  for (int64_t i = 0; i < sorters; ++i)
    sorted.emplace_back(shape, storage.get() + i * shape.storage_bytes());

  // Small buckets soon have their lines in the core's own cache.
  const Distance distance =
      bytes < 4 * limits.put_distant_target ? Distance::cache : Distance::memory;
  for (int64_t done = 0; done < put.index.count; done += round)
    run_round(put, done, std::min(round, put.index.count - done), sorted, distance);
  return true;
}

}  // namespace openaclnn::cpu
