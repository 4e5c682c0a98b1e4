program moved_allocation
  implicit none
  integer :: round
  do round = 1, 3
    call swap_and_check(20 * round)
  end do
contains
  subroutine swap_and_check(n)
    integer :: n
    integer, allocatable, device :: old_d(:), new_d(:), spare_d(:)
    allocate(old_d(n), new_d(n), spare_d(3))
    old_d = 1
    new_d = 2
    call move_alloc(old_d, spare_d)
    call move_alloc(new_d, old_d)
    call move_alloc(spare_d, new_d)
    if (sum(old_d) /= 2 * n .or. sum(new_d) /= n) error stop 1
  end subroutine
end program
