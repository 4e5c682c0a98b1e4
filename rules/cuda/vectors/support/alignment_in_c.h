/* In C, HIP aligns a vector as its elements, so C and C++ would disagree on a struct that holds one. */
#if defined(__HIP_PLATFORM_AMD__) && !defined(__cplusplus)
#include <hip/hip_complex.h>
#define PORTER_REALIGN(T) __extension__ typedef T T __attribute__((aligned(sizeof(T) < 16 ? sizeof(T) : 16)));
#define PORTER_REALIGN_VECTORS(T) PORTER_REALIGN(T##2) PORTER_REALIGN(T##4) PORTER_REALIGN(u##T##2) PORTER_REALIGN(u##T##4)
#pragma GCC diagnostic push
#ifdef __clang__
#pragma clang diagnostic ignored "-Wtypedef-redefinition"
#endif
PORTER_REALIGN_VECTORS(char)
PORTER_REALIGN_VECTORS(short)
PORTER_REALIGN_VECTORS(int)
PORTER_REALIGN_VECTORS(long)
PORTER_REALIGN_VECTORS(longlong)
PORTER_REALIGN(float2)
PORTER_REALIGN(float4)
PORTER_REALIGN(double2)
PORTER_REALIGN(double4)
PORTER_REALIGN(hipComplex)
PORTER_REALIGN(hipFloatComplex)
PORTER_REALIGN(hipDoubleComplex)
#pragma GCC diagnostic pop
#endif
