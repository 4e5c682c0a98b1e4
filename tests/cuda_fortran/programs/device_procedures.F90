module device_procedures_m
  implicit none
contains
  attributes(host, device) pure real function square(x)
    real, intent(in) :: x
    square = x * x
  end function
#ifndef WITHOUT_GPU
  attributes(device) &
#endif
  subroutine split(x, parts)
    real :: x, parts(2)
    parts(1) = square(x)
    parts(2) = -x
  end subroutine
  attributes(global) launch_bounds(64) subroutine combine(a)
    real, device :: a(4)
    real :: parts(2)
    call split(a(threadIdx%x), parts)
    a(threadIdx%x) = parts(1) + __ldcg(parts(2))
  end subroutine
end module
program device_procedures
  use device_procedures_m
  implicit none
  real, device :: a_d(4)
  real :: a(4)
  a_d = [1, 2, 3, 4]
  call combine<<<1, 4>>>(a_d)
  a = a_d
  if (any(a /= [0, 2, 6, 12]) .or. square(3.0) /= 9) error stop 1
end program
