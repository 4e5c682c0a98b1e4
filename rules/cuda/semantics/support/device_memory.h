/* Marks an address in the GPU's own memory, where a floating-point atomicAdd can be one instruction. That instruction
   does nothing on managed or pinned host memory: after you change an allocation, `porter apply` checks the marks. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
template <class Real> struct porter_device_address {
  Real *address;
};
template <class Other> __device__ inline Other *porter_on_device(Other *address) { return address; }
__device__ inline porter_device_address<float> porter_on_device(float *address) { return {address}; }
__device__ inline porter_device_address<double> porter_on_device(double *address) { return {address}; }
__device__ inline float atomicAdd(porter_device_address<float> sum, float value) {
  return unsafeAtomicAdd(sum.address, value);
}
__device__ inline double atomicAdd(porter_device_address<double> sum, double value) {
  return unsafeAtomicAdd(sum.address, value);
}
#else
#define porter_on_device(...) (__VA_ARGS__)
#endif
