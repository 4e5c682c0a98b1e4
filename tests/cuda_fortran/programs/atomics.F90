module atomics_m
  implicit none
  integer, device :: launched = 0
contains
  attributes(global) subroutine tally(bins, extremes, weight)
    integer :: bins(0:3), extremes(4)
    real(8) :: weight
    integer :: i, status
    i = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    status = atomicAdd(bins(mod(i, 4)), 1)
    status = atomicAdd(weight, 0.5d0 * i)
    status = atomicMax(extremes(1), i)
    if (i > 3) status = atomicMin(extremes(2), i)
    status = atomicOr(extremes(3), i)
    status = atomicSub(extremes(4), i - 1)
  end subroutine
  attributes(global) subroutine count_threads()
    integer :: status
    status = atomicAdd(launched, 1)
  end subroutine
end module
program atomics
  use cudafor
  use atomics_m
  implicit none
  integer, device :: bins_d(4), extremes_d(4)
  real(8), device :: weight_d
  integer :: bins(4), extremes(4), n
  real(8) :: weight
  bins_d = 0
  extremes_d = [0, 99, 0, 0]
  weight_d = 0
  call tally<<<4, 10>>>(bins_d, extremes_d, weight_d)
  call count_threads<<<dim3(2, 3, 1), dim3(4, 1, 5)>>>
  bins = bins_d; extremes = extremes_d; weight = weight_d; n = launched
  if (any(bins /= 10) .or. any(extremes /= [40, 4, 63, -780]) .or. weight /= 410 .or. n /= 120) error stop 1
end program
