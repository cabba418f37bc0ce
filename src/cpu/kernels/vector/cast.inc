// The casts that models and images meet. The others are left to the compiler's vectoriser.

// One vector of To.
template <class From, class To>
HWY_INLINE auto cast_vector(const std::byte* from) {
  if constexpr (Half<From>) {
    return load_widened<From>(Tag<float>(), from);
  } else if constexpr (Half<To>) {
    return narrow<To>(load_vector(Tag<float>(), from),
                      load_vector(Tag<float>(), from + kVectorBytes));
  } else if constexpr (std::same_as<From, double>) {
    const hn::Half<Tag<float>> half;
    return hn::Combine(Tag<float>(),
                       hn::DemoteTo(half, load_vector(Tag<double>(), from + kVectorBytes)),
                       hn::DemoteTo(half, load_vector(Tag<double>(), from)));
  } else if constexpr (std::same_as<From, int32_t> && std::same_as<To, float>) {
    return hn::ConvertTo(Tag<float>(), load_vector(Tag<int32_t>(), from));
  } else if constexpr (std::same_as<To, float>) {
    return hn::ConvertTo(Tag<float>(), cast_vector<From, int32_t>(from));
  } else {
    return hn::PromoteTo(Tag<To>(), load_vector(hn::Rebind<From, Tag<To>>(), from));
  }
}

template <class From, DType kFrom, class To, DType kTo>
struct Cast {
  static void row(const Row& job) {
    using Lane = hwy::UnsignedFromSize<sizeof(To)>;
    if (job.count < kLanes<Lane>) return portable::find_cast(kFrom, kTo)(job);
    write_row<Lane, sizeof(From)>(job.dst, job.src, job.count, job.stream,
                                  [](const std::byte* from)
                                      HWY_ATTR { return cast_vector<From, To>(from); });
  }

  static RowKernel match(DType from, DType to) {
    return from == kFrom && to == kTo ? row : nullptr;
  }
};

RowKernel find_cast(DType from, DType to) {
  for (const RowKernel kernel : {
           Cast<Float16, ACL_FLOAT16, float, ACL_FLOAT>::match(from, to),
           Cast<float, ACL_FLOAT, Float16, ACL_FLOAT16>::match(from, to),
           Cast<BFloat16, ACL_BF16, float, ACL_FLOAT>::match(from, to),
           Cast<float, ACL_FLOAT, BFloat16, ACL_BF16>::match(from, to),
           Cast<double, ACL_DOUBLE, float, ACL_FLOAT>::match(from, to),
           Cast<float, ACL_FLOAT, double, ACL_DOUBLE>::match(from, to),
           Cast<uint8_t, ACL_UINT8, float, ACL_FLOAT>::match(from, to),
           Cast<int8_t, ACL_INT8, float, ACL_FLOAT>::match(from, to),
           Cast<int16_t, ACL_INT16, float, ACL_FLOAT>::match(from, to),
           Cast<int32_t, ACL_INT32, float, ACL_FLOAT>::match(from, to),
           Cast<int32_t, ACL_INT32, int64_t, ACL_INT64>::match(from, to),
           // The imaginary part is the zeros that widen the bits.
           Cast<uint32_t, ACL_FLOAT, uint64_t, ACL_COMPLEX64>::match(from, to),
       }) {
    if (kernel != nullptr) return kernel;
  }
  return portable::find_cast(from, to);
}
