module kernel_values_and_returns_m
  implicit none
contains
  attributes(global) subroutine steps(a, n, start)
    integer, value :: n, start
    integer :: a(*)
    integer :: i, k
    do i = (blockIdx%x - 1) * blockDim%x + threadIdx%x, n, blockDim%x * gridDim%x
      start = start + 1
      a(i) = start
      do k = 1, 3
        if (i == 5) return
      end do
    end do
  end subroutine
end module
program kernel_values_and_returns
  use kernel_values_and_returns_m
  implicit none
  integer, device :: a_d(16)
  integer :: a(16)
  a_d = 0
  call steps<<<2, 3>>>(a_d, n=16, start=10)
  a = a_d
  if (any(a /= [11, 11, 11, 11, 11, 11, 12, 12, 12, 12, 0, 12, 13, 13, 13, 13])) error stop 1
end program
