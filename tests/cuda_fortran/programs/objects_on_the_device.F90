program objects_on_the_device
  implicit none
  type particle
    real :: x(2), mass
  end type
  type(particle) :: p(3), shift
  type(particle), device :: p_d(3), shift_d
  integer :: i
  p = particle([1, 2], 3)
  shift = particle([10, 20], 0)
  p_d = p
  shift_d = shift
  !$cuf kernel do
  do i = 1, 3
    p_d(i)%x(1) = p_d(i)%x(1) + shift_d%x(2) * i
  end do
  p_d(2)%mass = 5
  p = p_d
  if (any(p%x(1) /= [21, 41, 61]) .or. any(p%mass /= [3, 5, 3])) error stop 1
end program
