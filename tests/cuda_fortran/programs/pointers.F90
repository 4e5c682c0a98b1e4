program pointers
  implicit none
  real, device, allocatable, target :: a_d(:, :)
  real, device, pointer :: old(:), new(:), spare(:), own(:)
  real :: a(5, 2)
  integer :: step, i
  allocate(a_d(5, 2), own(5))
  own = 1
  old => a_d(:, 1)
  new => a_d(:, 2)
  old = own
  do step = 1, 3
    !$cuf kernel do
    do i = 1, 5
      new(i) = old(i) + own(i)
    end do
    spare => old; old => new; new => spare
  end do
  deallocate(own)
  a = a_d
  if (any(a(:, 1) /= 3) .or. any(a(:, 2) /= 4)) error stop 1
end program
