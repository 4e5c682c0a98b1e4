attributes(global) subroutine scale_outside(a, factor, total)
  real :: a(8), factor, total
  real :: part(2)
  part(1) = a(threadIdx%x)
  part(2) = factor
  a(threadIdx%x) = part(1) * part(2) + warpsize
  if (threadIdx%x == 1) total = part(2)
end subroutine
program kernel_outside_a_module
  implicit none
  interface
    attributes(global) subroutine scale_outside(a, factor, total)
      real :: a(8), factor, total
    end subroutine
  end interface
  real, device :: a_d(8), factor_d, total_d
  real :: total
  a_d = 2
  factor_d = 3
  call scale_outside<<<1, &
    8>>> (a_d, factor_d, total_d)
  total = total_d
  if (total /= 3 .or. sum(a_d) /= 8 * 38) error stop 1
end program
