module managed_objects_m
  implicit none
  type mesh
    real, allocatable, managed :: x(:)
    integer :: n
  end type
contains
  attributes(global) subroutine shift(m)
    type(mesh) :: m
    if (threadIdx%x <= m%n) m%x(threadIdx%x) = m%x(threadIdx%x) + 1
  end subroutine
end module
program managed_objects
  use cudafor
  use managed_objects_m
  implicit none
  type(mesh), managed :: m
  integer :: status
  m%n = 3
  m%x = [1, 2, 3]
  call shift<<<1, 8>>>(m)
  status = cudaDeviceSynchronize()
  if (any(m%x /= [2, 3, 4])) error stop 1
end program
