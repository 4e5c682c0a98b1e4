/* hipCUB's ThreadLoad takes no pointer to const in ROCm 6.2 and 6.3, though it only reads. */
#if defined(__HIP__) || defined(__CUDACC__)
template <class T> __host__ __device__ inline T porter_loadable(T iterator) { return iterator; }
#ifdef __HIP__
template <class T> __host__ __device__ inline T *porter_loadable(const T *pointer) { return const_cast<T *>(pointer); }
#endif
#endif
