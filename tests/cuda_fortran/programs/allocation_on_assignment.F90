program allocation_on_assignment
  implicit none
  integer, allocatable, device :: grown_d(:), copy_d(:)
  integer, allocatable :: back(:)
  integer :: round, i
  do round = 1, 4
    grown_d = [(round, i = 1, 50 * round)]
    !$cuf kernel do
    do i = 1, 50 * round
      grown_d(i) = grown_d(i) + 1
    end do
    copy_d = grown_d
    back = copy_d
    if (size(back) /= 50 * round .or. any(back /= round + 1)) error stop 1
  end do
end program
