/* atomicAdd for 16-bit floats and pairs of them. It is a template so that HIP's own, if any, is preferred. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#include <type_traits>
template <class T>
__device__ inline typename std::enable_if<std::is_class<T>::value && sizeof(T) <= 4, T>::type
atomicAdd(T *address, typename std::decay<T>::type value) {
  typedef typename std::conditional<sizeof(T) == 2, unsigned short, unsigned>::type Bits;
  Bits seen = __hip_atomic_load((Bits *)address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT), wanted;
  T old;
  do {
    __builtin_memcpy((void *)&old, &seen, sizeof seen);
    const T sum = old + value;
    __builtin_memcpy(&wanted, (const void *)&sum, sizeof wanted);
  } while (!__hip_atomic_compare_exchange_strong((Bits *)address, &seen, wanted, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                                 __HIP_MEMORY_SCOPE_AGENT));
  return old;
}
#endif
