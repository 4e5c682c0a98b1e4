module atomic_results_m
  implicit none
contains
  attributes(global) subroutine gather(list, length, turn, wraps)
    integer :: list(*), length, turn, wraps
    integer :: place, status
    if (mod(threadIdx%x, 2) == 0) then
      place = atomicAdd(length, 1) + 1
      list(place) = threadIdx%x
    end if
    if (atomicInc(turn, 4) == 4) then
      status = atomicAdd(wraps, 1)
    end if
  end subroutine
end module
program atomic_results
  use atomic_results_m
  implicit none
  integer, device :: list_d(20), counts_d(3)
  integer :: counts(3), i, old
  list_d = 0
  counts_d = 0
  call gather<<<1, 22>>>(list_d, counts_d(1), counts_d(2), counts_d(3))
  counts = counts_d
  if (any(counts /= [11, 2, 4]) .or. sum(list_d) /= 132) error stop 1
  !$cuf kernel do
  do i = 1, 20
    old = atomicAdd(counts_d(1), 1)
    list_d(old - 10) = 1
  end do
  if (sum(list_d) /= 20) error stop 2
end program
