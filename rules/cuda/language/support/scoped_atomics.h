/* Atomics of the scopes that HIP lacks. Its device-wide ones give what a block needs and more. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#define porter_atomicAdd_block(...) atomicAdd(__VA_ARGS__)
#define porter_atomicAnd_block(...) atomicAnd(__VA_ARGS__)
#define porter_atomicCAS_block(...) atomicCAS(__VA_ARGS__)
#define porter_atomicDec_block(...) atomicDec(__VA_ARGS__)
#define porter_atomicExch_block(...) atomicExch(__VA_ARGS__)
#define porter_atomicInc_block(...) atomicInc(__VA_ARGS__)
#define porter_atomicMax_block(...) atomicMax(__VA_ARGS__)
#define porter_atomicMin_block(...) atomicMin(__VA_ARGS__)
#define porter_atomicOr_block(...) atomicOr(__VA_ARGS__)
#define porter_atomicSub_block(...) atomicSub(__VA_ARGS__)
#define porter_atomicXor_block(...) atomicXor(__VA_ARGS__)
__device__ inline unsigned porter_atomicInc_system(unsigned *address, unsigned limit) {
  return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "");
}
__device__ inline unsigned porter_atomicDec_system(unsigned *address, unsigned limit) {
  return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "");
}
#else
#define porter_atomicInc_system atomicInc_system
#define porter_atomicDec_system atomicDec_system
#define porter_atomicAdd_block atomicAdd_block
#define porter_atomicAnd_block atomicAnd_block
#define porter_atomicCAS_block atomicCAS_block
#define porter_atomicDec_block atomicDec_block
#define porter_atomicExch_block atomicExch_block
#define porter_atomicInc_block atomicInc_block
#define porter_atomicMax_block atomicMax_block
#define porter_atomicMin_block atomicMin_block
#define porter_atomicOr_block atomicOr_block
#define porter_atomicSub_block atomicSub_block
#define porter_atomicXor_block atomicXor_block
#endif
