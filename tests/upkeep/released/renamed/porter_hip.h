/* Written by porter: what this tree needs from CUDA that HIP lacks or does differently.
   It suits ROCm 6.2 to 7.x and NVIDIA. You may edit it: porter only ever adds to it. */
#ifdef __cplusplus
extern "C++" { /* also where C headers are included inside extern "C" */
#endif
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime.h>
#endif

/* porter: section dialect/preferred */
#ifndef PORTER_DIALECT_PREFERRED
#define PORTER_DIALECT_PREFERRED
/* Marks a function of the project's that HIP also has, so that calls still reach the project's. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__clang__)
#define PORTER_PREFERRED __attribute__((enable_if(true, "preferred to HIP's")))
#else
#define PORTER_PREFERRED
#endif
/* GCC lacks that mark. An operator that does the same as HIP's becomes a template there, and so loses the tie. */
#if defined(__HIP_PLATFORM_AMD__) && !defined(__clang__)
#define PORTER_ELEMENT_WISE template <class = void>
#else
#define PORTER_ELEMENT_WISE
#endif
#endif

/* porter: section dialect/min_max */
#ifndef PORTER_DIALECT_MIN_MAX
#define PORTER_DIALECT_MIN_MAX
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
#endif

/* porter: section warp/lanes */
#ifndef PORTER_WARP_LANES
#define PORTER_WARP_LANES
/* A 64-lane wavefront holds two warps. Each sees lanes 0 to 31 and 32-bit masks, as on NVIDIA. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
#define PORTER_DEVICE __device__ __forceinline__
PORTER_DEVICE unsigned porter_lane() { return __lane_id() & 31; }
PORTER_DEVICE unsigned porter_lanes_below() { return (1u << porter_lane()) - 1; }
/* This warp's half of a mask of the wavefront. */
PORTER_DEVICE unsigned porter_own_half(unsigned long long wavefront) { return wavefront >> (__lane_id() & 32); }
#endif
#endif

/* porter: section warp/shuffle */
#ifndef PORTER_WARP_SHUFFLE
#define PORTER_WARP_SHUFFLE
/* A wavefront's lanes run in step, so a shuffle has nobody to wait for and no use for its mask. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
/* Often only the lane that is read has set its value. */
#define PORTER_MAYBE_UNSET __attribute__((maybe_undef))
template <class Value> PORTER_DEVICE Value porter_read_lane(PORTER_MAYBE_UNSET Value value, unsigned wavefront_lane) {
  int words[(sizeof(Value) + 3) / 4] = {};
  __builtin_memcpy(words, (const void *)&value, sizeof(Value));
#pragma unroll
  for (unsigned word = 0; word < sizeof(words) / 4; word++)
    words[word] = __builtin_amdgcn_ds_bpermute(wavefront_lane << 2, words[word]);
  __builtin_memcpy((void *)&value, words, sizeof(Value));
  return value;
}
/* The lane that each kind of shuffle reads. Out of range, a lane reads itself. */
PORTER_DEVICE int porter_source(int lane, int width) {
  int last = (width - 1) & 31;
  return (__lane_id() & ~last) | (lane & last);
}
PORTER_DEVICE int porter_source_up(unsigned delta, int width) {
  int own = __lane_id(), step = delta & 31, last = (width - 1) & 31;
  return own - ((own & last) >= step ? step : 0);
}
PORTER_DEVICE int porter_source_down(unsigned delta, int width) {
  int own = __lane_id(), step = delta & 31, last = (width - 1) & 31;
  return own + ((own & last) + step <= last ? step : 0);
}
PORTER_DEVICE int porter_source_xor(int bits, int width) {
  int own = __lane_id(), other = own ^ (bits & 31), last = (width - 1) & 31;
  return (bits & 31) <= last || other < own ? other : own;
}
#define PORTER_SHUFFLE(head, Value, kind, Lane)                                                                \
  head() Value porter_shfl##kind(PORTER_MAYBE_UNSET Value value, Lane lane, int width = 32) {                  \
    return porter_read_lane(value, porter_source##kind(lane, width));                                          \
  }                                                                                                            \
  head() Value porter_shfl##kind##_sync(unsigned, PORTER_MAYBE_UNSET Value value, Lane lane, int width = 32) { \
    return porter_read_lane(value, porter_source##kind(lane, width));                                          \
  }
#define PORTER_SHUFFLES(head, Value)                                                                           \
  PORTER_SHUFFLE(head, Value, , int) PORTER_SHUFFLE(head, Value, _up, unsigned)                                \
  PORTER_SHUFFLE(head, Value, _down, unsigned) PORTER_SHUFFLE(head, Value, _xor, int)
/* CUDA's own overloads, so that operands convert, and the project's overloads are chosen, as they were. */
#define PORTER_FOR_NUMBERS() PORTER_DEVICE
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, int)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, unsigned)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, long)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, unsigned long)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, long long)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, unsigned long long)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, float)
PORTER_SHUFFLES(PORTER_FOR_NUMBERS, double)
/* The half and bfloat16 types, whose headers need not be included here. */
#define PORTER_FOR_HALVES() \
  template <class Half, class = char[__is_class(Half) && (sizeof(Half) == 2 || sizeof(Half) == 4) ? 1 : -1]> \
  PORTER_DEVICE
PORTER_SHUFFLES(PORTER_FOR_HALVES, Half)
#elif defined(__CUDACC__)
#define porter_shfl __shfl
#define porter_shfl_up __shfl_up
#define porter_shfl_down __shfl_down
#define porter_shfl_xor __shfl_xor
#define porter_shfl_sync __shfl_sync
#define porter_shfl_up_sync __shfl_up_sync
#define porter_shfl_down_sync __shfl_down_sync
#define porter_shfl_xor_sync __shfl_xor_sync
#endif
#endif

/* porter: section warp/size */
#ifndef PORTER_WARP_SIZE
#define PORTER_WARP_SIZE
/* A warp keeps its 32 lanes. A 64-lane wavefront holds two, so masks and lane arithmetic stay as they were. */
#if defined(__HIPCC__) || defined(__CUDACC__)
#define porter_warp_size 32
#else
#define porter_warp_size warpSize
#endif
#endif

/* porter: end of sections */
#ifdef __cplusplus
}
#endif
