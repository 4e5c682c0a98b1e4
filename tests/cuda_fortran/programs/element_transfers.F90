program element_transfers
  implicit none
  integer, device :: a_d(5), where_d(2), s_d
  integer :: a(5), k
  character(20) :: text
  a_d = 3
  a_d(2) = 8
  where_d = 2
  s_d = a_d(2) + 1
  a_d(5) = s_d
  k = a_d(where_d(1)) + a_d(1)
  if (k == 11) a_d(4) = k
  if (k == 0) a_d(3) = k
  a = a_d
  if (any(a /= [3, 8, 3, 11, 9])) error stop 1
  s_d = a_d(4)
  write(text, '(i0, 1x, i0)') s_d, a_d(1)
  if (text /= '11 3') error stop 2
end program
