/* CUDA rounds these correctly and never fuses them into a multiply-add. HIP's are plain operators, which
   the compiler fuses, and its square root is approximate. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#define PORTER_UNFUSED(name, T, op) \
  __device__ inline T name(T a, T b) { _Pragma("clang fp contract(off)") return a op b; }
PORTER_UNFUSED(porter_fadd_rn, float, +)
PORTER_UNFUSED(porter_fsub_rn, float, -)
PORTER_UNFUSED(porter_fmul_rn, float, *)
PORTER_UNFUSED(porter_dadd_rn, double, +)
PORTER_UNFUSED(porter_dsub_rn, double, -)
PORTER_UNFUSED(porter_dmul_rn, double, *)
__device__ inline float porter_fsqrt_rn(float x) { return __builtin_sqrtf(x); }
__device__ inline float porter_fmaf_ieee_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
#else
#define porter_fadd_rn __fadd_rn
#define porter_fsub_rn __fsub_rn
#define porter_fmul_rn __fmul_rn
#define porter_dadd_rn __dadd_rn
#define porter_dsub_rn __dsub_rn
#define porter_dmul_rn __dmul_rn
#define porter_fsqrt_rn __fsqrt_rn
#define porter_fmaf_ieee_rn __fmaf_ieee_rn
#endif
