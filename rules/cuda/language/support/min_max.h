/* porter: needs dialect/preferred */
/* CUDA overloads min and max for every kind of number. HIP's host has them for int alone, so other calls would
   compile and truncate. Every other min and max is preferred to these. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <type_traits>
template <class A, class B>
using porter_common_number = typename std::enable_if<std::is_arithmetic<A>::value && std::is_arithmetic<B>::value,
                                                     decltype(A() + B())>::type;
/* As in CUDA, a number wins over a NaN. */
template <class A, class B> __host__ __device__ inline porter_common_number<A, B> (min)(A a, B b) {
  const decltype(a + b) x = a, y = b;
  return y < x || x != x ? y : x;
}
template <class A, class B> __host__ __device__ inline porter_common_number<A, B> (max)(A a, B b) {
  const decltype(a + b) x = a, y = b;
  return y > x || x != x ? y : x;
}
/* HIP's device turns integers of two types into double, so that min(i, blockDim.x) / 2 would keep its fraction. */
template <class A, class B>
using porter_mixed_integers =
    typename std::enable_if<std::is_integral<A>::value && std::is_integral<B>::value && !std::is_same<A, B>::value,
                            decltype(A() + B())>::type;
template <class A, class B> __host__ __device__ inline porter_mixed_integers<A, B> (min)(A a, B b) PORTER_PREFERRED {
  const decltype(a + b) x = a, y = b;
  return y < x ? y : x;
}
template <class A, class B> __host__ __device__ inline porter_mixed_integers<A, B> (max)(A a, B b) PORTER_PREFERRED {
  const decltype(a + b) x = a, y = b;
  return y > x ? y : x;
}
#endif
