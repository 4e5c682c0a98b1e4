/* Stands in for the system's headers, which need not be installed. Functions are left undeclared on purpose. */

/* What no header declares gets one of these. An invalid declaration makes clang keep, unchecked, whatever
   expression uses it. Types need a valid stand-in, or clang drops initialisers and later declarators. */
extern porter_invalid porter_unknown_value;
typedef __typeof__(porter_unknown_value) porter_unknown_scope;
typedef __int128 porter_unknown_type;

typedef unsigned long size_t, uintptr_t, uint64_t, uintmax_t;
typedef long ssize_t, ptrdiff_t, intptr_t, int64_t, intmax_t, time_t, clock_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef signed char int8_t;
typedef unsigned char uint8_t;

#define NULL 0
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define RAND_MAX 2147483647
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_EPSILON __DBL_EPSILON__

#ifdef __cplusplus
#define restrict __restrict
#define _Bool bool
#else
#define bool _Bool
#define true 1
#define false 0
#endif

#ifdef PORTER_COMPLEX_H
#define complex _Complex
#define I 1.0fi
#endif

#ifdef PORTER_CUDA
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes)
#if !PORTER_HAS_PRELUDE
struct dim3 { unsigned x, y, z; dim3(unsigned = 1, unsigned = 1, unsigned = 1); };
extern const dim3 threadIdx, blockIdx, blockDim, gridDim;
extern const int warpSize;
#endif
#endif

#ifdef PORTER_STD
namespace std {
using ::size_t; using ::ptrdiff_t; using ::int64_t; using ::uint64_t; using ::int32_t; using ::uint32_t;

template <class T, class... Any> T min(T, Any...);
template <class T, class... Any> T max(T, Any...);
template <class T> struct numeric_limits { static T min(), max(), lowest(), epsilon(), infinity(); };

#define PORTER_CONTAINER                                                                  \
  T &operator[](size_t) const; T &at(size_t) const; T &front() const; T &back() const;    \
  T *data() const; T *begin() const; T *end() const; size_t size() const; bool empty() const;
template <class T, size_t N> struct array { T elements[N]; PORTER_CONTAINER void fill(const T &); };
template <class T, class Allocator = void> struct vector {
  template <class... Any> vector(Any...);
  PORTER_CONTAINER
};

#define PORTER_ARITHMETIC(op)                                   \
  friend complex operator op(complex, complex) { return {}; }   \
  complex &operator op##=(complex);
template <class T> struct complex {
  complex(T = 0, T = 0);
  T real() const; T imag() const;
  complex operator-() const;
  PORTER_ARITHMETIC(+) PORTER_ARITHMETIC(-) PORTER_ARITHMETIC(*) PORTER_ARITHMETIC(/)
};
}
#endif
