#include <cstring>

#include "cpu/convolution/unfold.h"
#include "cpu/kernels/element.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu::spatial {
namespace {

// Calls `visit(element of the matrix, element of the planes, count)` for each run of each row.
// Channels are the inner loop, since they share the work of finding a run.
template <class Visit>
void for_each_piece(const Window& window, const Block& block, Visit visit) {
  const int64_t taps = window.taps();
  const int64_t plane_size = window.inputs();
  const int64_t pitch = block.columns();
  for (int64_t row = 0; row < std::min(taps, block.rows.size()); ++row) {
    const int64_t channel = (block.rows.first + row) / taps;
    const int64_t tap = (block.rows.first + row) % taps;
    const int64_t channels = divide_up(block.rows.size() - row, taps);
    for_each_run(window, tap, block.positions, [&](const Run run) {
      for (int64_t sample = 0; sample < block.samples; ++sample) {
        const int64_t unfolded =
            row * pitch + sample * block.positions.size() + run.position - block.positions.first;
        const int64_t source = sample * block.sample_pitch + channel * plane_size + run.source;
        for (int64_t i = 0; i < channels; ++i)
          visit(unfolded + i * taps * pitch, source + i * plane_size, run.count);
      }
    });
  }
}

// Most runs are a row of a small plane, for which a call of memcpy takes longer than the copy.
template <int64_t kSize>
void copy_run(const std::byte* from, int64_t count, std::byte* to) {
  constexpr int64_t kVector = 16;
  const int64_t bytes = count * kSize;
  if (bytes < kVector || bytes > 8 * kVector) {
    std::memcpy(to, from, static_cast<size_t>(bytes));
    return;
  }
#pragma GCC unroll 8
  for (int64_t done = 0; done < 8 * kVector; done += kVector) {
    if (done + kVector >= bytes) break;
    std::memcpy(to + done, from + done, kVector);
  }
  std::memcpy(to + bytes - kVector, from + bytes - kVector, kVector);
}

template <int64_t kSize>
void gather_run(const std::byte* __restrict from, int64_t stride, int64_t count,
                std::byte* __restrict to) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kSize, from + i * stride * kSize, kSize);
}

template <int64_t kSize>
void unfold_as(const Window& window, const Block& block, const std::byte* planes,
               std::byte* matrix) {
  const int64_t stride = window.slides[2].stride;
  for_each_piece(window, block, [=](int64_t unfolded, int64_t source, int64_t count) {
    const std::byte* from = planes + source * kSize;
    std::byte* to = matrix + unfolded * kSize;
    if (stride == 1) return copy_run<kSize>(from, count, to);
    // The compiler vectorises a stride that it knows.
    if (kSize == 4 && stride == 2) return gather_run<kSize>(from, 2, count, to);
    gather_run<kSize>(from, stride, count, to);
  });
}

template <class T>
void add_run(const T* __restrict from, int64_t count, int64_t stride, T* __restrict to) {
  for (int64_t i = 0; i < count; ++i) to[i * stride] += from[i];
}

}  // namespace

void unfold(const Window& window, const Block& block, int64_t size, const std::byte* planes,
            std::byte* matrix) {
  const auto meets_padding = [](const Slide& slide) {
    return slide.padding > 0 || !slide.is_inside(slide.source(slide.output - 1, slide.kernel - 1));
  };
  if (std::ranges::any_of(window.slides, meets_padding))
    std::memset(matrix, 0, static_cast<size_t>(block.rows.size() * block.columns() * size));
  with_size(size, [&]<class T>(T) { unfold_as<sizeof(T)>(window, block, planes, matrix); });
}

template <class T>
void fold(const Window& window, const Block& block, const T* matrix, T* planes) {
  const int64_t stride = window.slides[2].stride;
  for_each_piece(window, block, [=](int64_t unfolded, int64_t source, int64_t count) {
    if (stride == 1) return add_run(matrix + unfolded, count, 1, planes + source);
    add_run(matrix + unfolded, count, stride, planes + source);
  });
}

template void fold(const Window&, const Block&, const float*, float*);
template void fold(const Window&, const Block&, const double*, double*);
template void fold(const Window&, const Block&, const uint64_t*, uint64_t*);

}  // namespace openaclnn::cpu::spatial
