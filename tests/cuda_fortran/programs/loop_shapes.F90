program loop_shapes
  implicit none
  integer, parameter :: depth = 2
  integer, device :: a_d(8, 8), chain_d(8)
  integer :: a(8, 8), chain(8), n(2), i, j, row, flag, offset
  n = 8
  a_d = 0
  !$cuf kernel do(depth) <<<*, *>>>
  do j = 1, n(2)
    do i = j, n(1)
      a_d(i, j) = 1
    end do
  end do
  flag = 0
  !$cuf kernel do(2) <<<*, *>>>
  offset = 10
  do j = 8, 1, -1
    row = offset * j
    do i = 1, 8, 7
      a_d(i, j) = a_d(i, j) + row
      if (a_d(i, j) == 81) flag = 1
    end do
  end do
  chain_d = 1
  !$cuf kernel do <<<1, 1>>>
  do i = 2, 8
    chain_d(i) = 2 * chain_d(i - 1)
  end do
  a = a_d
  chain = chain_d
  if (sum(a) /= 36 + 720 .or. a(2, 3) /= 0 .or. flag /= 1 .or. chain(8) /= 128) error stop 1
end program
