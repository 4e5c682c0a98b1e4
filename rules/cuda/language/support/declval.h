/* std::declval, which clang takes for a host function even where it is never called. */
#ifdef __cplusplus
#include <type_traits>
template <class T>
#if defined(__HIP__) || defined(__CUDACC__)
__host__ __device__
#endif
typename std::add_rvalue_reference<T>::type porter_declval() noexcept;
#endif
