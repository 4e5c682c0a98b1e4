! What tests of the OpenACC V&V suite expect, though OpenACC does not promise it.
program unpromised
  real, parameter :: precision = 1e-2
  real :: b(9) = 2
  ! serial_copyout: b is present, so nothing is copied.
  !$acc data copyin(b)
  !$acc serial copyout(b)
  b = 1
  !$acc end serial
  !$acc end data
  print '(i0)', nint(b(1))
  call show_tolerance
end program

! atomic_capture_*_plus_*: their checker's tolerance is not the program's constant, but an implicit local.
subroutine show_tolerance
  precision = 3
  print '(i0)', nint(precision)
end subroutine
