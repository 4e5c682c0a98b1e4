module barrier_after_returns_m
  implicit none
contains
  attributes(global) subroutine reverse(a, n, skipped)
    integer, value :: n, skipped
    integer :: a(8, *)
    integer, shared :: s(n)
    if (blockIdx%x == skipped) return
    if (threadIdx%x > n) return
    s(threadIdx%x) = a(threadIdx%x, blockIdx%x)
    call syncthreads()
    a(threadIdx%x, blockIdx%x) = s(n + 1 - threadIdx%x)
  end subroutine
end module
program barrier_after_returns
  use barrier_after_returns_m
  implicit none
  integer, device :: a_d(8, 2)
  integer :: a(16), i
  a_d = reshape([(i, i = 1, 16)], [8, 2])
  call reverse<<<2, 8>>>(a_d, 5, 1)
  a = reshape(a_d, [16])
  if (any(a /= [1, 2, 3, 4, 5, 6, 7, 8, 13, 12, 11, 10, 9, 14, 15, 16])) error stop 1
end program
