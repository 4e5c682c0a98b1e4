program array_statements
  implicit none
  real, device :: a_d(6), b_d(2, 6)
  real :: a(6), table(3)
  integer :: i
  table = [1, 2, 3]
  a_d = [(i, i = 1, 6)]
  a_d(2:6) = a_d(1:5)
  b_d(1, :) = a_d
  b_d(2, :) = twice(table(3))
  a_d = b_d(1, :) * b_d(2, :) + table(2)
  a = a_d
  if (any(a /= [8, 8, 14, 20, 26, 32])) error stop 1
contains
  real function twice(x)
    real :: x
    twice = 2 * x
  end function
end program
