// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), and the kernels that shape its words.
#pragma once

#include <cstdint>

namespace openaclnn::cpu {

// The seed is the key, the offset is the upper half of the counter, and the number of a block of
// four words is the lower half. So streams never overlap, however close their offsets are.
struct RandomStream {
  int64_t seed;
  int64_t offset;
};

// Kernels make a multiple of this many words or values.
inline constexpr int64_t kRandomStep = 32;

struct BitKernels {
  // `first` counts words, and is a multiple of 4.
  void (*philox)(RandomStream, int64_t first, int64_t count, uint32_t* words);
  // Sets a bit for each word that is at least `threshold`, from the lowest bit of each byte on.
  void (*compare)(const uint32_t* words, int64_t count, uint32_t threshold, uint8_t* bits);
};

// start + span * u for u in [0, 1), but from `lowest` to `highest`.
struct UniformRange {
  double start;
  double span;
  double lowest;
  double highest;
};

// A value takes as many words as it has bytes for.
template <class T>
struct RandomKernels {
  void (*uniform)(const uint32_t* words, T* values, int64_t count, UniformRange);
  void (*normal)(const uint32_t* words, T* values, int64_t count, double mean, double deviation);
  // Multiplies by `scale` where a bit is set, and else by 0. Any count will do.
  void (*drop)(const T* x, const uint8_t* bits, T* y, int64_t count, double scale);
};

const BitKernels& bit_kernels();

template <class T>
const RandomKernels<T>& random_kernels();
template <>
const RandomKernels<float>& random_kernels();
template <>
const RandomKernels<double>& random_kernels();

}  // namespace openaclnn::cpu
