program loop_in_some_builds
  implicit none
  integer, parameter :: weights(3) = [5, 7, 9]
  integer, device :: a_d(3)
  integer :: a(3), i, t
#ifdef WITH_EXTRA
  integer :: extra
#endif
#ifndef WITHOUT_GPU
  !$cuf kernel do <<<*, *>>>
#endif
  do i = 1, 3
    t = weights(i)
#ifdef WITH_EXTRA
    extra = 1
    t = t + extra
#endif
    a_d(i) = t
  end do
  a = a_d
  if (any(a /= weights)) error stop 1
end program
