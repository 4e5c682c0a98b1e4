module module_data_m
  implicit none
  real, allocatable :: field_d(:)
  real :: table_d(3), bias_d
  integer, constant :: shift = 100
  attributes(device) :: field_d, &
    table_d, bias_d
contains
  attributes(device) real function looked_up(i)
    integer, value :: i
    looked_up = field_d(i) + table_d(i) + bias_d + shift
  end function
end module
program module_data
  use module_data_m, only: renamed => field_d, table_d, bias_d, looked_up
  implicit none
  real, device :: result_d(3)
  real :: result(3)
  integer :: i
  allocate(renamed(3))
  renamed = 1
  table_d = [10, 20, 30]
  bias_d = 0.5
  !$cuf kernel do
  do i = 1, 3
    result_d(i) = looked_up(i)
  end do
  result = result_d
  if (any(result /= [111.5, 121.5, 131.5])) error stop 1
end program
