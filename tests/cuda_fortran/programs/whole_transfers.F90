program whole_transfers
  implicit none
  real(8) :: a(0:9), b(10)
  real, device :: a_d(10), b_d(-4:5)
  integer :: i
  a = [(i, i = 0, 9)]
  a_d = 2 * a + 1
  a = 0
  b_d = a_d
  a_d = -1
  b = b_d; a = a_d + b
  if (any(b /= [(2 * i + 1, i = 0, 9)]) .or. any(a /= b - 1)) error stop 1
end program
