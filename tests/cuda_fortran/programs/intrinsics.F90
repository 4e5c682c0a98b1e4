program intrinsics
  use cudafor
  implicit none
  real(8), device :: a_d(3, 4), top_d
  real(8) :: rows(3), x
  integer :: i, place(2)
  !$cuf kernel do
  do i = 1, 4
    a_d(:, i) = i - 2
  end do
  x = sum(a_d) + maxval(abs(a_d)) * minval(a_d(2, :))
  if (x /= 4 .or. count(a_d > 0) /= 6) error stop 1
  top_d = maxval(a_d, mask=a_d < 2)
  x = top_d
  if (x /= 1 .or. size(a_d) /= 12 .or. dot_product(a_d(1, :), a_d(2, :)) /= 6) error stop 2
  a_d(2, 3) = 9
  place = maxloc(a_d)
  rows = sum(a_d, dim=2)
  if (any(place /= [2, 3]) .or. any(rows /= [2, 10, 2])) error stop 3
end program
