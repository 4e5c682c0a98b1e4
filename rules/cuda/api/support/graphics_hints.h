/* Map flags only allow the driver to skip a copy. HIP has none, and always keeps a resource's contents. */
#ifdef __HIP_PLATFORM_AMD__
#define porter_cudaGraphicsResourceSetMapFlags(resource, flags) ((void)(resource), (void)(flags), hipSuccess)
#elif defined(__HIP_PLATFORM_NVIDIA__)
#define porter_cudaGraphicsResourceSetMapFlags(...) hipCUDAErrorTohipError(cudaGraphicsResourceSetMapFlags(__VA_ARGS__))
#else
#define porter_cudaGraphicsResourceSetMapFlags cudaGraphicsResourceSetMapFlags
#endif
