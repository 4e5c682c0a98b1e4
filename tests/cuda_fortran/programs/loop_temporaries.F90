program loop_temporaries
  implicit none
  integer, parameter :: n = 30
  real(8), device :: a_d(n, n)
  real(8) :: a(n, n), t, w(3)
  integer :: i, j, k
  !$cuf kernel do(2) <<<*, (32, 4)>>>
  do j = 1, n
    do i = 1, n
      t = 0
      do k = 1, 3
        w(k) = k * i
      end do
      do k = 1, 3
        t = t + w(k) + j
      end do
      a_d(i, j) = t
    end do
  end do
  a = a_d
  if (any(a /= reshape([((6 * i + 3 * j, i = 1, n), j = 1, n)], [n, n]))) error stop 1
end program
