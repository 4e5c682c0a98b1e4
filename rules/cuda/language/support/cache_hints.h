/* Loads and stores with cache hints. A hint changes speed alone, except that "cv" must read memory afresh. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
template <class T> struct porter_same { typedef T type; };
template <class T> __device__ inline T porter_ldca(const T *address) { return *address; }
template <class T> __device__ inline T porter_ldcv(const T *address) {
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "");
  return *address;
}
/* "cg" skips the first-level cache, so it sees what other blocks have written. */
template <class T> __device__ inline T porter_ldcg(const T *address) {
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
  return *address;
}
template <class T> __device__ inline void porter_stwb(T *address, typename porter_same<T>::type value) {
  *address = value;
}
#define porter_ldcs porter_ldca
#define porter_ldlu porter_ldca
#define porter_stcg porter_stwb
#define porter_stcs porter_stwb
#define porter_stwt porter_stwb
#else
#define porter_ldca __ldca
#define porter_ldcg __ldcg
#define porter_ldcs __ldcs
#define porter_ldcv __ldcv
#define porter_ldlu __ldlu
#define porter_stcg __stcg
#define porter_stcs __stcs
#define porter_stwb __stwb
#define porter_stwt __stwt
#endif
