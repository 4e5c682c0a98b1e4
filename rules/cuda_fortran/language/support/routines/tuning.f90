  ! These tune NVIDIA's caches and profiler. They change no result, and OpenMP has nothing like them.
  integer function cudaFuncSetAttribute(func, attribute, value)
    external :: func
    integer, intent(in) :: attribute, value
    cudaFuncSetAttribute = cudaSuccess
  end function cudaFuncSetAttribute

  integer function cudaFuncSetCacheConfig(func, config)
    external :: func
    integer, intent(in) :: config
    cudaFuncSetCacheConfig = cudaSuccess
  end function cudaFuncSetCacheConfig

  integer function cudaFuncSetSharedMemConfig(func, config)
    external :: func
    integer, intent(in) :: config
    cudaFuncSetSharedMemConfig = cudaSuccess
  end function cudaFuncSetSharedMemConfig

  integer function cudaDeviceSetCacheConfig(config)
    integer, intent(in) :: config
    cudaDeviceSetCacheConfig = cudaSuccess
  end function cudaDeviceSetCacheConfig

  integer function cudaDeviceSetSharedMemConfig(config)
    integer, intent(in) :: config
    cudaDeviceSetSharedMemConfig = cudaSuccess
  end function cudaDeviceSetSharedMemConfig

  subroutine cudaProfilerStart()
  end subroutine cudaProfilerStart

  subroutine cudaProfilerStop()
  end subroutine cudaProfilerStop
