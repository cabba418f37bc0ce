// What the machine can do with no descriptors, checks or strides: raw copies, fills and scatters.

// Without this Highway 1.0.3 refuses -march=native on processors with every AVX-512 extension.
#define HWY_COMPILE_ONLY_STATIC
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <thread>

// Buffers start on a cache line and are padded to a whole one.
struct Transfer {
  uint8_t* to;
  const uint8_t* from;
  const void* index;
  int64_t count;  // Bytes, or indices for a scatter.
  int64_t element_size;
  int64_t index_size;
  int64_t threads;
};

namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Kernel = void (*)(const Transfer&, int64_t begin, int64_t end);

constexpr int64_t kLine = 64;

// Threads that spin while a measurement lasts, so that the limit pays for no wake-up. It must not
// share the library's pool, whose cost is part of what is measured against it.
class Team {
 public:
  void run(Kernel kernel, const Transfer& transfer) {
    if (transfer.threads == 1) return kernel(transfer, 0, transfer.count);
    for (; size_ < transfer.threads; ++size_) {
      std::thread(&Team::work, this, size_, round_.load()).detach();
    }
    kernel_ = kernel;
    transfer_ = &transfer;
    busy_ = size_ - 1;
    ++round_;
    round_.notify_all();
    run_share(0);
    while (busy_ != 0) {
    }
  }

 private:
  void run_share(int64_t member) const {
    const int64_t share = (transfer_->count / size_ / kLine + 1) * kLine;
    const int64_t begin = std::min(member * share, transfer_->count);
    kernel_(*transfer_, begin, std::min(begin + share, transfer_->count));
  }

  void work(int64_t member, int seen) {
    using Clock = std::chrono::steady_clock;
    for (;; ++seen) {
      const auto until = Clock::now() + std::chrono::milliseconds(1);
      while (round_ == seen && Clock::now() < until) {
      }
      round_.wait(seen);
      run_share(member);
      --busy_;
    }
  }

  Kernel kernel_ = nullptr;
  const Transfer* transfer_ = nullptr;
  int64_t size_ = 1;
  std::atomic<int> round_ = 0;
  std::atomic<int64_t> busy_ = 0;
};

void library_call(const Transfer& t, int64_t begin, int64_t end) {
  const auto size = static_cast<size_t>(end - begin);
  if (t.from != nullptr) {
    std::memcpy(t.to + begin, t.from + begin, size);
  } else {
    std::memset(t.to + begin, 0, size);
  }
}

template <bool streaming>
void vector_loop(const Transfer& transfer, int64_t begin, int64_t end) {
  const hn::CappedTag<uint8_t, kLine> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const Transfer t = transfer;  // A copy cannot alias the stores.
  for (int64_t at = begin; at < end; at += lanes) {
    const auto bytes = t.from != nullptr ? hn::Load(d, t.from + at) : hn::Zero(d);
    streaming ? hn::Stream(bytes, d, t.to + at) : hn::Store(bytes, d, t.to + at);
  }
  if (streaming) hwy::FlushStream();
}

template <class Element, class Index, bool accumulate>
void scatter(const Transfer& t, int64_t begin, int64_t end) {
  auto* const to = reinterpret_cast<Element*>(t.to);
  const auto* const from = reinterpret_cast<const Element*>(t.from);
  const auto* const index = static_cast<const Index*>(t.index);
  const auto update = [to](Index position, Element value) {
    to[position] = accumulate ? static_cast<Element>(to[position] + value) : value;
  };
  // Loads go ahead in batches, since the processor cannot tell that the stores miss them.
  constexpr int64_t kBatch = 8;
  for (; begin + kBatch <= end; begin += kBatch) {
    std::array<Index, kBatch> positions;
    std::array<Element, kBatch> values;
    std::copy_n(index + begin, kBatch, positions.begin());
    std::copy_n(from + begin, kBatch, values.begin());
    for (size_t i = 0; i < kBatch; ++i) update(positions[i], values[i]);
  }
  for (; begin < end; ++begin) update(index[begin], from[begin]);
}

template <class Index, bool accumulate>
Kernel scatter_for(int64_t element_size) {
  switch (element_size) {
    case 1:
      return scatter<uint8_t, Index, accumulate>;
    case 2:
      return scatter<uint16_t, Index, accumulate>;
    case 4:
      return scatter<float, Index, accumulate>;
    default:
      return scatter<double, Index, accumulate>;
  }
}

template <bool accumulate>
Kernel scatter_for(const Transfer& t) {
  return t.index_size == 4 ? scatter_for<int32_t, accumulate>(t.element_size)
                           : scatter_for<int64_t, accumulate>(t.element_size);
}

// Returns the status of success, as the operators do.
int run(Kernel kernel, const Transfer& transfer) {
  static Team team;
  team.run(kernel, transfer);
  return 0;
}

}  // namespace

// The first three fill with zeros if `from` is null.
extern "C" {
int limit_libc(const Transfer* t) { return run(library_call, *t); }
int limit_store(const Transfer* t) { return run(vector_loop<false>, *t); }
int limit_stream(const Transfer* t) { return run(vector_loop<true>, *t); }
int limit_scatter(const Transfer* t) { return run(scatter_for<false>(*t), *t); }
int limit_scatter_add(const Transfer* t) { return run(scatter_for<true>(*t), *t); }
}
