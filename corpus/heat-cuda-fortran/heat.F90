program heat
  use plate
  !@cuf use kernels
  implicit none
  integer, parameter :: steps = 20
  real(8) :: change, kept, middle, total
  integer :: k

  call start()
  do k = 1, steps
    call step(change)
  end do
  middle = now((n + 1) / 2, (n + 1) / 2)
#ifdef _CUDA
  total = total_heat(now, n)
#else
  total = sum(now)
#endif

  kept = 1 - 8 * rate * sin(pi / (2 * (n + 1)))**2
  if (abs(middle - kept**steps) > 1d-12) error stop 'the middle is wrong'
  if (abs(change - kept**(steps - 1) * (1 - kept)) > 1d-12) error stop 'the last change is wrong'
  if (abs(total - kept**steps / tan(pi / (2 * (n + 1)))**2) > 1d-9) error stop 'the total is wrong'
  print '(a)', 'passed'
end program
