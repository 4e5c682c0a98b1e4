module loop_over_components_m
  implicit none
  type extents
    integer :: nx
    integer, allocatable :: steps(:)
  end type
  type solver
    type(extents), pointer :: grid
    real, allocatable, device :: u(:)
    real, allocatable :: on_host(:)
    real :: gain
  contains
    procedure :: advance
  end type
contains
  subroutine advance(self)
    class(solver) :: self
    integer :: i
    !$cuf kernel do <<<*, *>>>
    do i = 1, self%grid%nx
      self%u(i) = self%u(i) * self%gain + self%grid%steps(2)
    end do
  end subroutine
end module
program loop_over_components
  use loop_over_components_m
  implicit none
  type(solver) :: s
  allocate(s%grid)
  s%grid%nx = 6
  s%grid%steps = [1, 2]
  s%gain = 3
  allocate(s%u(6), s%on_host(6))
  s%u = s%gain
  call s%advance()
  s%on_host = s%u
  if (any(s%on_host /= 11) .or. sum(s%u) /= 66) error stop 1
end program
