module barrier_scan_m
  implicit none
contains
  attributes(global) subroutine running_sums(a)
    integer :: a(*)
    integer, shared :: s(*)
    integer :: t, distance, earlier, pair(2)
    t = threadIdx%x
    s(t) = a(t)
    pair(1) = t
    pair(2) = a(t)
    distance = 1
    do
      call syncthreads
      if (distance >= blockDim%x) exit
      earlier = 0
      if (t > distance) earlier = s(t - distance)
      call syncthreads
      s(t) = s(t) + earlier
      distance = 2 * distance
    end do
    a(pair(1)) = s(t) - pair(2)
  end subroutine
end module
program barrier_scan
  use barrier_scan_m
  implicit none
  integer, device :: a_d(20)
  integer :: a(20), i
  a_d = [(i, i = 1, 20)]
  call running_sums<<<1, 20, 4 * 20>>>(a_d)
  a = a_d
  if (any(a /= [(i * (i - 1) / 2, i = 1, 20)])) error stop 1
end program
