module generics_m
  implicit none
  private
  public :: fill
  interface fill
    module procedure fill_host, fill_device, fill_device_2d
  end interface
contains
  subroutine fill_host(a)
    real :: a(:)
    a = 1
  end subroutine
  subroutine fill_device(a)
    real, device :: a(:)
    a = 2
  end subroutine
  subroutine fill_device_2d(a)
    real, device :: a(:, :)
    a = 3
  end subroutine
end module
program generics
  use generics_m, only: fill
  implicit none
  real :: a(2)
  real, device :: a_d(2), b_d(2, 2)
  call fill(a)
  call fill(a_d)
  call fill(a=b_d)
  if (sum(a) /= 2 .or. sum(a_d) /= 4 .or. sum(b_d) /= 12) error stop 1
end program
