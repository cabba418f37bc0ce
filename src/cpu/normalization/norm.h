// The kernels of the norms, each over `count` adjacent elements. An output may be one of the
// inputs.
#pragma once

#include <cmath>
#include <cstdint>

namespace openaclnn::cpu {

struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;  // The sum of the squared deviations from the mean.

  // Chan's formula, in which nothing cancels.
  void merge(const Moments& other) {
    const double shift = other.mean - mean;
    const double share = other.count / (count + other.count);
    squares += other.squares + count * share * shift * shift;
    mean += share * shift;
    count += other.count;
  }
  double rstd(double eps) const { return 1 / std::sqrt(squares / count + eps); }
};

// y = (x - mean) * scale + shift
struct Normalization {
  double mean;
  double scale;
  double shift = 0;
};

struct GradientSums {
  double plain = 0;  // Of dy.
  double centred = 0;  // Of dy * (x - mean).
};

// dx = dy * scale + (x - mean) * slope + shift
struct InputGradient {
  double mean;
  double scale;
  double slope;
  double shift;

  // For `count` elements whose own statistics normalised them.
  static InputGradient of(double mean, double rstd, GradientSums sums, double count) {
    return {mean, rstd, -sums.centred * rstd * rstd * rstd / count, -sums.plain * rstd / count};
  }
};

// A `weight` multiplies the scaled x, or dy, element by element, and a `bias` replaces the shift.
// Both may be null.
template <class T>
struct NormKernels {
  Moments (*moments)(const T* x, int64_t count);
  double (*sum_of_squares)(const T* x, int64_t count);
  void (*normalize)(const T* x, const T* weight, const T* bias, T* y, int64_t count, Normalization);
  GradientSums (*gradient_sums)(const T* dy, const T* x, const T* weight, int64_t count,
                                double mean);
  void (*input_gradient)(const T* dy, const T* x, const T* weight, T* dx, int64_t count,
                         InputGradient);
  // Adds dy * (x - mean) * rstd to `dweight`, and dy to `dbias`.
  void (*add_parameter_gradients)(const T* dy, const T* x, T* dweight, T* dbias, int64_t count,
                                  T mean, T rstd);
  void (*add)(const T* a, const T* b, T* sum, int64_t count);
};

template <class T>
const NormKernels<T>& norm_kernels();
template <>
const NormKernels<float>& norm_kernels();
template <>
const NormKernels<double>& norm_kernels();

}  // namespace openaclnn::cpu
