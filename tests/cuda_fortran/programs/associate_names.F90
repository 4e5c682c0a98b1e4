program associate_names
  implicit none
  type state
    real, allocatable, device :: u_gpu(:)
    integer :: n
  end type
  type(state) :: s
  real :: u(4)
  integer :: i
  s%n = 4
  allocate(s%u_gpu(4))
  u = 1
  associate (v => s%u_gpu, n => s%n)
    v = u
    associate (u => v)
      !$cuf kernel do
      do i = 1, n
        u(i) = u(i) + i
      end do
    end associate
    u = v
  end associate
  if (any(u /= [2, 3, 4, 5])) error stop 1
end program
