module dummy_arguments_m
  implicit none
contains
  subroutine shaped(a)
    integer, device :: a(0:, :)
    a(0, :) = 1
  end subroutine
  subroutine sized(n, a)
    integer :: n, i
    integer, device :: a(0:*)
    !$cuf kernel do
    do i = 0, n - 1
      a(i) = a(i) + 10
    end do
  end subroutine
  subroutine explicit(n, a)
    integer :: n
    integer, device :: a(n)
    a = 7
  end subroutine
  subroutine fresh(a, n)
    integer, device, allocatable, intent(out) :: a(:)
    integer :: n
    allocate(a(n))
    a = n
  end subroutine
end module
program dummy_arguments
  use dummy_arguments_m
  implicit none
  integer, device :: a_d(4, 3)
  integer, device, allocatable :: b_d(:)
  integer :: a(4, 3), n
  a_d = 0
  call shaped(a_d(2:3, :))
  call sized(4, a_d(1, 2))
  call explicit(3, a_d(4, :))
  a = a_d
  if (any(a /= reshape([0, 1, 0, 7, 10, 11, 10, 7, 0, 1, 0, 7], [4, 3]))) error stop 1
  do n = 10, 50, 10
    call fresh(b_d, n)
    if (sum(b_d) /= n * n) error stop 2
  end do
end program
