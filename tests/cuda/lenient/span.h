#pragma once
// A C++ compiler reads this header too.
#ifdef __CUDA_ARCH__
#define SMALL __device__ __forceinline__
#define BOTH __host__ __device__
#define TABLE __device__
#else
#define SMALL static inline
#define BOTH
#define TABLE
#endif
#define DEPRECATED

SMALL float mean(float a, float b) { return (a + b) / 2; }
TABLE const int primes[] = {2, 3, 5};

template <class T> struct Span {
  typedef T Value;
  T x;
  Span();
  Value twice() const;
  T &at();
  BOTH T thrice() const { return 3 * x; }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ > 0
  __host__ __device__
#endif
  T same() const { return x; }
};
DEPRECATED int lane();
