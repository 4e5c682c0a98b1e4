module barrier_votes_m
  implicit none
contains
  attributes(global) subroutine vote(results)
    integer :: results(4)
    integer, shared :: hits
    integer :: many, some, every, status
    if (threadIdx%x == 1) hits = 0
    many = syncthreads_count(threadIdx%x > 3)
    status = atomicAdd(hits, threadIdx%x)
    some = syncthreads_or(threadIdx%x == 2)
    every = syncthreads_and(threadIdx%x - 1)
    if (threadIdx%x == 5) results = [many, some, every, hits]
  end subroutine
end module
program barrier_votes
  use barrier_votes_m
  implicit none
  integer, device :: results_d(4)
  integer :: results(4)
  call vote<<<1, 10>>>(results_d)
  results = results_d
  if (any(results /= [7, 1, 0, 55])) error stop 1
end program
