// The vector code of attention, other than its matrix products.
#pragma once

#include <cstddef>
#include <cstdint>

namespace openaclnn::cpu {

// Rows of scores have room for a multiple of this many, so that their loops have no remainder.
inline constexpr int64_t kScoreStep = 32;

struct AttentionKernels {
  // These three, and `drop`, may go on to the end of a step.
  float (*largest)(const float* scores, int64_t count);
  // Replaces x with exp(x - shift) * factor, and gives their sum.
  float (*exponentiate)(float* scores, int64_t count, float shift, float factor);
  // Replaces g with p * (g - mean).
  void (*through_softmax)(float* gradients, const float* probabilities, int64_t count, float mean);

  // Writes -inf for true, and 0 for false.
  void (*exclude)(float* scores, int64_t count, const std::byte* mask, int64_t stride);
  // Multiplies by `factor` or by 0, as the bits from `first_bit` on say.
  void (*drop)(float* scores, int64_t count, const std::byte* kept, int64_t first_bit,
               float factor);
  void (*fill)(float* first, float* end, float value);
  void (*scale)(float* elements, int64_t count, float factor);

  // The rotary embedding of a row of `pairs` pairs: half a row apart, or adjacent.
  using Rotate = void (*)(const float* x, const float* cos, const float* sin, float* out,
                          int64_t pairs);
  Rotate rotate_halves;
  Rotate rotate_neighbours;
};

const AttentionKernels& attention_kernels();

}  // namespace openaclnn::cpu
