program loop_reductions
  implicit none
  integer, device :: x_d(100)
  integer :: i, total, least, most, bits, hits
  logical :: has_seven
  real(8) :: growth
  x_d = [(i, i = 1, 100)]
  total = 5; least = 999; most = 0; bits = 0; hits = 0; growth = 1; has_seven = .false.
  !$cuf kernel do
  do i = 1, 100
    total = total + x_d(i)
    least = min(least, x_d(i))
    if (x_d(i) > most) most = x_d(i)
    bits = ior(bits, x_d(i))
    if (mod(x_d(i), 2) == 0) hits = hits + 1
    if (i <= 10) growth = growth * 2
    has_seven = has_seven .or. x_d(i) == 7
  end do
  if (total /= 5055 .or. least /= 1 .or. most /= 100 .or. bits /= 127 .or. hits /= 50) error stop 1
  if (growth /= 1024 .or. .not. has_seven) error stop 2
end program
