program events
  use cudafor
  implicit none
  type(cudaEvent) :: start, finish
  real :: milliseconds
  integer(8) :: first, now, rate
  integer :: status
  status = cudaEventCreate(start) + cudaEventCreateWithFlags(finish, cudaEventBlockingSync)
  if (cudaEventElapsedTime(milliseconds, start, finish) /= cudaErrorInvalidResourceHandle) error stop 1
  status = status + cudaEventRecord(start, 0)
  call system_clock(first, rate)
  now = first
  do while (now - first < rate / 100)
    call system_clock(now)
  end do
  status = status + cudaEventRecord(finish, 0) + cudaEventSynchronize(finish)
  status = status + cudaEventElapsedTime(milliseconds, start, finish)
  if (status /= 0 .or. milliseconds < 9) error stop 2
end program
