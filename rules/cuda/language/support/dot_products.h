/* Dot products of packed bytes and half-words. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
__device__ inline int porter_dp4a(char4 a, char4 b, int sum) {
  typedef signed char byte;
  return sum + byte(a.x) * byte(b.x) + byte(a.y) * byte(b.y) + byte(a.z) * byte(b.z) + byte(a.w) * byte(b.w);
}
__device__ inline unsigned porter_dp4a(uchar4 a, uchar4 b, unsigned sum) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
__device__ inline int porter_dp4a(int a, int b, int sum) {
  for (int bit = 0; bit < 32; bit += 8) sum += (signed char)(a >> bit) * (signed char)(b >> bit);
  return sum;
}
__device__ inline unsigned porter_dp4a(unsigned a, unsigned b, unsigned sum) {
  for (int bit = 0; bit < 32; bit += 8) sum += (a >> bit & 255) * (b >> bit & 255);
  return sum;
}
__device__ inline int porter_dp2a_lo(int a, int b, int sum) {
  return sum + short(a) * (signed char)b + short(a >> 16) * (signed char)(b >> 8);
}
__device__ inline unsigned porter_dp2a_lo(unsigned a, unsigned b, unsigned sum) {
  return sum + (a & 65535) * (b & 255) + (a >> 16) * (b >> 8 & 255);
}
template <class T> __device__ inline T porter_dp2a_hi(T a, T b, T sum) { return porter_dp2a_lo(a, b >> 16, sum); }
#else
#define porter_dp4a __dp4a
#define porter_dp2a_lo __dp2a_lo
#define porter_dp2a_hi __dp2a_hi
#endif
