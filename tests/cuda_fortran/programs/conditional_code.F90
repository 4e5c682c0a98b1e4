program conditional_code
  !@cuf use cudafor
  implicit none
  integer :: a(4), i, status, seen
  !@cuf integer, device :: a_d(4), b_d(4)
  seen = 0
  a = 1
  !@cuf a_d = a; b_d = 2
  !@cuf associate (a => a_d)
  !$cuf kernel do
  do i = 1, 4
    a(i) = a(i) + i
  end do
  !@cuf end associate
  !@cuf status = cudaDeviceSynchronize()
  !@cuf if (seen == 0) a = a_d
  !@cuf seen = &
  !@cuf   sum(b_d)
#ifdef _CUDA
  seen = seen + 1
#else
  error stop 1
#endif
  if (any(a /= [2, 3, 4, 5]) .or. seen /= 9) error stop 2
end program
