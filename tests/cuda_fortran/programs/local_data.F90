module local_data_m
  implicit none
  type holder
    real, allocatable, device :: v(:)
  end type
contains
  real function total(n, leave_early)
    integer :: n
    logical :: leave_early
    real, device :: work(n)
    real, device, allocatable :: more(:)
    type(holder) :: box
    allocate(more(n), box%v(n))
    work = n
    total = sum(work)
    if (leave_early) return
    more = work
    box%v = more
    total = total + sum(box%v)
  end function
  integer function calls()
    integer, device, save :: counter(1) = 10
    integer :: i
    !$cuf kernel do
    do i = 1, 1
      counter(i) = counter(i) + 1
    end do
    calls = counter(1)
  end function
end module
program local_data
  use local_data_m
  implicit none
  integer :: n
  do n = 1, 9
    if (total(10 * n, mod(n, 2) == 0) /= (10 * n)**2 * (1 + mod(n, 2))) error stop 1
    if (calls() /= 10 + n) error stop 2
    block
      integer, device :: inner(n)
      inner = 2
      if (sum(inner) /= 2 * n) error stop 3
    end block
  end do
end program
