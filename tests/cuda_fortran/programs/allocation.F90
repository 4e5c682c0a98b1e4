program allocation
  implicit none
  real, allocatable, device :: a_d(:), b_d(:), c_d(:)
  real, allocatable, pinned :: a(:)
  logical :: is_pinned
  integer :: round, status
  do round = 1, 3
    allocate(a(10 * round), stat=status, pinned=is_pinned)
    a = round
    if (.not. allocated(a_d)) allocate(a_d, source=a)
    allocate(b_d, mold=a_d)
    b_d = a_d
    allocate(c_d, source=b_d)
    if (sum(c_d) /= 10 * round**2 .or. .not. is_pinned) error stop 1
    if (allocated(a_d)) deallocate(a_d)
    deallocate(a, b_d, c_d)
  end do
end program
