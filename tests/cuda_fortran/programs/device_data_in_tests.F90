program device_data_in_tests
  implicit none
  integer, device :: left_d, a_d(4)
  integer :: i, rounds, way
  left_d = 3
  a_d = 2
  rounds = 0
  do while (left_d > 0)
    !$cuf kernel do <<<1, 1>>>
    do i = 1, 1
      left_d = left_d - 1
    end do
    rounds = rounds + 1
  end do
  if (rounds == 0) then
    way = 1
  else if (a_d(3) == 2) then
    way = 2
  else
    way = 3
  end if
  a_d = 5
  do i = 1, a_d(1)
    rounds = rounds + 1
  end do
  if (sum(a_d) == 20) then
    way = way + 10
  end if
  if (rounds /= 8 .or. way /= 12) error stop 1
end program
