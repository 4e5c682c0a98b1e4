#include "common.cuh"

// Often with a byte at an end of its range, or equal to the other word's.
__device__ unsigned word(unsigned salt) {
  const unsigned edges[] = {0x80008000, 0x7fff7f80, 0xffff0000, 0x01ff80fe};
  return threadIdx.x % 3 ? noise(salt) : edges[noise(salt) % 4];
}
template <int count> __device__ void write(int *out, const unsigned (&results)[count]) {
  out[threadIdx.x] = 0;
  for (unsigned each : results) out[threadIdx.x] = mix(out[threadIdx.x], each);
}

extern "C" __global__ void packed_signs(int *out) {
  const unsigned a = word(1);
  const unsigned results[] = {
      __vneg2(a), __vneg4(a), __vnegss2(a), __vnegss4(a), __vabs2(a), __vabs4(a), __vabsss2(a), __vabsss4(a),
      __nv_bswap16(a), __nv_bswap32(a), unsigned(__nv_bswap64(a) >> 40)};
  write(out, results);
}

extern "C" __global__ void packed_averages(int *out) {
  const unsigned a = word(1), b = word(2);
  const unsigned results[] = {
      __vavgs2(a, b), __vavgs4(a, b)};
  write(out, results);
}

extern "C" __global__ void packed_tests(int *out) {
  const unsigned a = word(1), b = word(2);
  const unsigned results[] = {
      __vseteq2(a, b), __vseteq4(a, b), __vsetne2(a, b), __vsetne4(a, b), __vsetgts2(a, b), __vsetgts4(a, b),
      __vsetgtu2(a, b), __vsetgtu4(a, b), __vsetlts2(a, b), __vsetlts4(a, b), __vsetltu2(a, b), __vsetltu4(a, b),
      __vsetges2(a, b), __vsetges4(a, b), __vsetgeu2(a, b), __vsetgeu4(a, b), __vsetles2(a, b), __vsetles4(a, b),
      __vsetleu2(a, b), __vsetleu4(a, b), __vsads2(a, b), __vsads4(a, b), __vsadu2(a, b), __vsadu4(a, b)};
  write(out, results);
}

extern "C" __global__ void fused_extremes(int *out) {
  const unsigned a = word(1), b = word(2), c = word(3);
  const unsigned results[] = {
      unsigned(__viaddmax_s16x2(a, b, c)), unsigned(__viaddmax_s16x2_relu(a, b, c)),
      unsigned(__viaddmax_s32(a, b, c)), unsigned(__viaddmax_s32_relu(a, b, c)), unsigned(__viaddmax_u16x2(a, b, c)),
      unsigned(__viaddmax_u32(a, b, c)), unsigned(__viaddmin_s16x2(a, b, c)),
      unsigned(__viaddmin_s16x2_relu(a, b, c)), unsigned(__viaddmin_s32(a, b, c)),
      unsigned(__viaddmin_s32_relu(a, b, c)), unsigned(__viaddmin_u16x2(a, b, c)), unsigned(__viaddmin_u32(a, b, c)),
      unsigned(__vimax3_s16x2(a, b, c)), unsigned(__vimax3_s16x2_relu(a, b, c)), unsigned(__vimax3_s32(a, b, c)),
      unsigned(__vimax3_s32_relu(a, b, c)), unsigned(__vimax3_u16x2(a, b, c)), unsigned(__vimax3_u32(a, b, c)),
      unsigned(__vimax_s16x2_relu(a, b)), unsigned(__vimax_s32_relu(a, b)), unsigned(__vimin3_s16x2(a, b, c)),
      unsigned(__vimin3_s16x2_relu(a, b, c)), unsigned(__vimin3_s32(a, b, c)), unsigned(__vimin3_s32_relu(a, b, c)),
      unsigned(__vimin3_u16x2(a, b, c)), unsigned(__vimin3_u32(a, b, c)), unsigned(__vimin_s16x2_relu(a, b)),
      unsigned(__vimin_s32_relu(a, b))};
  write(out, results);
}

extern "C" __global__ void extremes_with_flags(int *out) {
  const unsigned a = word(1), b = word(2);
  bool p[12];
  const unsigned results[] = {
      unsigned(__vibmax_s32(a, b, p + 0)), unsigned(__vibmax_u32(a, b, p + 1)), unsigned(__vibmin_s32(a, b, p + 2)),
      unsigned(__vibmin_u32(a, b, p + 3)), __vibmax_s16x2(a, b, p + 4, p + 5), __vibmax_u16x2(a, b, p + 6, p + 7),
      __vibmin_s16x2(a, b, p + 8, p + 9), __vibmin_u16x2(a, b, p + 10, p + 11)};
  write(out, results);
  for (bool each : p) out[threadIdx.x] = mix(out[threadIdx.x], each);
}
