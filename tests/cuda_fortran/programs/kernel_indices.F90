module kernel_indices_m
  implicit none
contains
  attributes(global) subroutine number(a)
    integer :: a(:, :, :)
    integer :: i, j, k
    i = threadIdx%x + blockDim%x * (blockIdx%x - 1)
    j = (blockIdx%y - 1) * blockDim%y + threadIdx%y
    k = blockIdx%z * blockDim%z - blockDim%z + threadIdx%z
    a(i, j, k) = 1000 * gridDim%y + 100 * blockIdx%x + 10 * threadIdx%y + k
  end subroutine
end module
program kernel_indices
  use cudafor
  use kernel_indices_m
  implicit none
  integer, device :: a_d(6, 8, 4)
  integer :: a(6, 8, 4)
  call number<<<dim3(2, 4, 2), dim3(3, 2, 2)>>>(a_d)
  a = a_d
  if (a(1, 1, 1) /= 4111 .or. a(4, 6, 3) /= 4223 .or. a(3, 7, 4) /= 4114) error stop 1
end program
