/* Surface reads that return their value. HIP has only those that store it through a pointer. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#define PORTER_SURFACE_READ(name)                                                         \
  template <class T, class... At> __device__ inline T name(hipSurfaceObject_t from, At... at) { \
    T value;                                                                              \
    name(&value, from, at...);                                                            \
    return value;                                                                         \
  }
PORTER_SURFACE_READ(surf1Dread)
PORTER_SURFACE_READ(surf2Dread)
PORTER_SURFACE_READ(surf3Dread)
PORTER_SURFACE_READ(surf1DLayeredread)
PORTER_SURFACE_READ(surf2DLayeredread)
#endif
