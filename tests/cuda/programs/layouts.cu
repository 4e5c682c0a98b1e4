// The size and alignment of each vector type, on the host and on the device. It is C too.
#include <cuComplex.h>
#include <stddef.h>
#include <stdio.h>
#include <vector_types.h>

#define EACH_TYPE(X) \
  X(char1) X(char2) X(char3) X(char4) X(uchar1) X(uchar2) X(uchar3) X(uchar4) \
  X(short1) X(short2) X(short3) X(short4) X(ushort1) X(ushort2) X(ushort3) X(ushort4) \
  X(int1) X(int2) X(int3) X(int4) X(uint1) X(uint2) X(uint3) X(uint4) \
  X(long1) X(long2) X(long3) X(long4) X(ulong1) X(ulong2) X(ulong3) X(ulong4) \
  X(longlong1) X(longlong2) X(longlong3) X(longlong4) X(ulonglong1) X(ulonglong2) X(ulonglong3) X(ulonglong4) \
  X(float1) X(float2) X(float3) X(float4) X(double1) X(double2) X(double3) X(double4) \
  X(cuComplex) X(cuFloatComplex) X(cuDoubleComplex)
#define MEASURE(Type) { struct Record { char tag; Type vector; }; *out++ = 100 * sizeof(Type) + offsetof(struct Record, vector); }

#ifdef __cplusplus
__global__ void measure(int *out) { EACH_TYPE(MEASURE) }
#endif

int main(void) {
  int sizes[51], *out = sizes;
  EACH_TYPE(MEASURE)
  printf("host");
  for (int i = 0; i < 51; i++) printf(" %d", sizes[i]);
#ifdef __cplusplus
  cudaMalloc(&out, sizeof sizes);
  measure<<<1, 1>>>(out);
  cudaMemcpy(sizes, out, sizeof sizes, cudaMemcpyDeviceToHost);
  printf("\ndevice");
  for (int i = 0; i < 51; i++) printf(" %d", sizes[i]);
#endif
  printf("\n");
}
