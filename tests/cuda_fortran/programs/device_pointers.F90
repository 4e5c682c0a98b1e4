program device_pointers
  use cudafor
  implicit none
  real, device, target :: a_d(6)
  complex, device, pointer :: pairs(:)
  type(c_devptr) :: start
  real :: a(6)
  integer :: i
  a_d = 1
  start = c_devloc(a_d)
  call c_f_pointer(start, pairs, [3])
  !$cuf kernel do
  do i = 1, 3
    pairs(i) = pairs(i) * cmplx(0, i)
  end do
  a = a_d
  if (any(a /= [-1, 1, -2, 2, -3, 3])) error stop 1
end program
