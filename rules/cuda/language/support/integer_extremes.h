/* Minimum and maximum for one integer type each. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
__host__ __device__ inline unsigned porter_umin(unsigned a, unsigned b) {
  return a < b ? a : b;
}
__host__ __device__ inline unsigned porter_umax(unsigned a, unsigned b) {
  return a > b ? a : b;
}
__host__ __device__ inline long long porter_llmin(long long a, long long b) {
  return a < b ? a : b;
}
__host__ __device__ inline long long porter_llmax(long long a, long long b) {
  return a > b ? a : b;
}
__host__ __device__ inline unsigned long long porter_ullmin(unsigned long long a, unsigned long long b) {
  return a < b ? a : b;
}
__host__ __device__ inline unsigned long long porter_ullmax(unsigned long long a, unsigned long long b) {
  return a > b ? a : b;
}
#else
#define porter_umin umin
#define porter_umax umax
#define porter_llmin llmin
#define porter_llmax llmax
#define porter_ullmin ullmin
#define porter_ullmax ullmax
#endif
