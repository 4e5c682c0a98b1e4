module with_openacc_m
  implicit none
contains
  attributes(global) subroutine add_one(a)
    integer :: a(8)
    a(threadIdx%x) = a(threadIdx%x) + 1
  end subroutine
  subroutine add_ten(a)
    integer, device :: a(8)
    integer :: i
    !$acc parallel loop deviceptr(a)
    do i = 1, 8
      a(i) = a(i) + 10
    end do
  end subroutine
end module
program with_openacc
  use with_openacc_m
  implicit none
  integer :: a(8), b(8), i
  integer, device :: b_d(8)
  a = 1
  b_d = 2
  !$acc data copy(a)
  !$acc parallel loop
  do i = 1, 8
    a(i) = a(i) + b_d(i)
    b_d(i) = i
  end do
  !$acc host_data use_device(a)
  call add_one<<<1, 8>>>(a)
  call add_ten(a)
  !$acc end host_data
  !$acc end data
  call add_ten(b_d)
  b = b_d
  if (any(a /= 14) .or. any(b /= [(10 + i, i = 1, 8)])) error stop 1
end program
