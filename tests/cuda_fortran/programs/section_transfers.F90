program section_transfers
  implicit none
  integer :: a(4, 5, 3), face(5, 3), i, n
  integer, device :: a_d(4, 5, 3)
  n = 3
  a = reshape([(i, i = 1, 60)], shape(a))
  a_d = 0
  a_d(:, :, 2) = a(:, :, 1)
  a_d(2, :, :) = a(1, :, :)
  a_d(1:n:2, 5, 3) = [-1, -2]
  a_d(2:n, 1:2, 1) = 7
  face = a_d(2, :, :)
  if (face(1, 1) /= 7 .or. face(3, 1) /= 9 .or. face(5, 3) /= 57) error stop 1
  a = -9
  a(1:n, :, 2:3) = a_d(1:n, :, 2:3)
  if (a(1, 1, 2) /= 1 .or. a(3, 5, 3) /= -2 .or. a(4, 1, 2) /= -9 .or. a(1, 1, 3) /= 0) error stop 2
  a([1, 4], 1, 1) = a_d([4, 3], 1, 2)
  if (a(1, 1, 1) /= 4 .or. a(4, 1, 1) /= 3) error stop 3
  a_d([1, 4], 2, 2) = [50, 60]
  a = a_d
  if (any(a(:, 2, 2) /= [50, 25, 7, 60])) error stop 4
end program
