module lock_m
  implicit none
  integer, device :: is_locked = 0
contains
  attributes(global) subroutine add_in_turn(total)
    integer :: total
    integer :: status
    if (threadIdx%x == 1) then
      do while (atomicCAS(is_locked, 0, 1) /= 0)
      end do
      call threadfence()
      total = total + blockIdx%x
      call threadfence()
      status = atomicExch(is_locked, 0)
    end if
  end subroutine
end module
program lock
  use lock_m
  implicit none
  integer, device :: total_d
  integer :: total
  total_d = 0
  call add_in_turn<<<20, 8>>>(total_d)
  total = total_d
  if (total /= 210) error stop 1
end program
