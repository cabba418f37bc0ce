// What the .inc files of this folder need. They are compiled once for each instruction set, with
// its instructions enabled, so they include no header themselves.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <limits>
#include <utility>

#include "cpu/kernels/arithmetic.h"
#include "cpu/kernels/targets.h"
#include "cpu/maths/maths.h"

// A ByTarget, from a template on whether to use vectors. The last pass of Highway is for the
// compiler's own instruction set, which is what "portable" means.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a template's name.
#if defined(__x86_64__)
#define OPENACLNN_FOR_EACH_TARGET(kernels) \
  {&HWY_NAMESPACE::kernels<false>, &N_AVX2::kernels<true>, &N_AVX3::kernels<true>}
#elif defined(__aarch64__)
#define OPENACLNN_FOR_EACH_TARGET(kernels) \
  {&HWY_NAMESPACE::kernels<false>, &HWY_NAMESPACE::kernels<true>, nullptr}
#else
#define OPENACLNN_FOR_EACH_TARGET(kernels) {&HWY_NAMESPACE::kernels<false>, nullptr, nullptr}
#endif
// NOLINTEND(bugprone-macro-parentheses)
