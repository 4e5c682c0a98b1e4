module nested_objects_m
  implicit none
  type grid
    integer, allocatable, device :: x(:), y(:)
  end type
  type equation
    type(grid) :: base
    integer, allocatable, device :: w(:)
  end type
contains
  subroutine start_grid(self, n)
    class(grid) :: self
    integer :: n
    allocate(self%x(n), self%y(n))
    self%x = n
  end subroutine
  subroutine start_equation(self, n)
    class(equation) :: self
    integer :: n, i
    call start_grid(self%base, n)
    self%w = [(i, i = 1, n)]
  end subroutine
  subroutine finish(self)
    class(equation) :: self
    deallocate(self%base%x, self%base%y)
  end subroutine
end module
program nested_objects
  use nested_objects_m
  implicit none
  type(equation) :: e
  integer :: n
  do n = 10, 40, 10
    call start_equation(e, n)
    if (sum(e%w) + sum(e%base%x) /= n * (n + 1) / 2 + n * n) error stop 1
    call finish(e)
  end do
end program
