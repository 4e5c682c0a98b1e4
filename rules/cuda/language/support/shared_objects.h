/* Shared memory for objects that have a constructor. nvcc never runs it, and clang refuses the declaration. */
#ifdef __cplusplus
template <class T> using porter_type = T;
#ifdef __HIP__
#define PORTER_SHARED(name, ...)                                                                 \
  __shared__ __attribute__((aligned(alignof(__VA_ARGS__)))) char porter_bytes_of_##name[sizeof(__VA_ARGS__)]; \
  auto &name = *reinterpret_cast<porter_type<__VA_ARGS__> *>(porter_bytes_of_##name)
#else
#define PORTER_SHARED(name, ...) __shared__ porter_type<__VA_ARGS__> name
#endif
#endif
