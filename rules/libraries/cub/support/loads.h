/* In ROCm 6.2 and 6.3, hipCUB's ThreadLoad takes no pointer to const, and only a type that can be made from 0. */
#if defined(__HIP__) || defined(__CUDACC__)
template <class T> __host__ __device__ inline T porter_loadable(T iterator) { return iterator; }
#ifdef __HIP__
#include <type_traits>
template <class T> struct porter_made_from_zero : T {
  __host__ __device__ porter_made_from_zero(int) {}
};
template <class T, class Plain = typename std::remove_const<T>::type,
          bool lacks_zero = std::is_class<Plain>::value && !std::is_convertible<int, Plain>::value,
          class Loaded = typename std::conditional<lacks_zero, porter_made_from_zero<Plain>, Plain>::type>
__host__ __device__ inline Loaded *porter_loadable(T *pointer) { return (Loaded *)pointer; }
#endif
#endif
