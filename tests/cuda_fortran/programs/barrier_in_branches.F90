module barrier_in_branches_m
  implicit none
contains
  attributes(global) subroutine rotate(a, n, step)
    integer, value :: n, step
    integer :: a(*)
    integer, shared :: s(16)
    integer :: i
    i = threadIdx%x
    step = step + i
    if (i <= n) then
      s(i) = a(i)
      if (n > 2) then
        call syncthreads()
        a(i) = s(mod(i, n) + 1) + step
      end if
    else
      a(i) = -step
    end if
  end subroutine
end module
program barrier_in_branches
  use barrier_in_branches_m
  implicit none
  integer, device :: a_d(6)
  integer :: a(6)
  a_d = [10, 20, 30, 40, 50, 60]
  call rotate<<<1, 6>>>(a_d, 4, 100)
  a = a_d
  if (any(a /= [121, 132, 143, 114, -105, -106])) error stop 1
end program
