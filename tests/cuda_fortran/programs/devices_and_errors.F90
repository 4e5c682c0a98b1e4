module devices_and_errors_m
contains
  attributes(global) subroutine mark(x)
    integer :: x
    x = 1
  end subroutine
end module
program devices_and_errors
  use cudafor
  use devices_and_errors_m
  implicit none
  type(cudaDeviceProp) :: properties
  integer(cuda_count_kind) :: free, total
  integer, device :: x_d
  integer :: devices, current, x
  if (cudaGetDeviceCount(devices) /= cudaSuccess .or. devices < 1) error stop 1
  if (cudaSetDevice(devices) /= cudaErrorInvalidDevice) error stop 2
  if (cudaGetErrorString(cudaGetLastError()) /= 'invalid device ordinal') error stop 3
  if (cudaSetDevice(0) + cudaGetDevice(current) /= 0) error stop 4
  if (cudaGetDeviceProperties(properties, current) + cudaMemGetInfo(free, total) /= 0) error stop 5
  if (properties%maxThreadsPerBlock /= 1024 .or. total /= properties%totalGlobalMem) error stop 6
  x_d = 0
  call mark<<<1, 5000>>>(x_d)
  x = x_d
  if (cudaGetLastError() /= cudaErrorInvalidConfiguration .or. x /= 0) error stop 7
  call mark<<<1, 1>>>(x_d)
  x = x_d
  if (cudaGetLastError() /= cudaSuccess .or. x /= 1) error stop 8
end program
