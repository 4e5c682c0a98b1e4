module barrier_tiles_m
  implicit none
  integer, parameter :: tile = 4
contains
  attributes(global) subroutine multiply(a, b, c, n)
    integer, value :: n
    real :: a(n, n), b(n, n), c(n, n)
    real, shared :: left(tile, tile), right(tile, tile)
    real :: total
    integer :: i, j, k, kb, tx, ty
    tx = threadIdx%x
    ty = threadIdx%y
    i = (blockIdx%x - 1) * tile + tx
    j = (blockIdx%y - 1) * tile + ty
    total = 0
    do kb = 1, n, tile
      left(tx, ty) = a(i, kb + ty - 1)
      right(tx, ty) = b(kb + tx - 1, j)
      call syncthreads()
      do k = 1, tile
        total = total + left(tx, k) * right(k, ty)
      end do
      call syncthreads()
    end do
    c(i, j) = total
  end subroutine
end module
program barrier_tiles
  use cudafor
  use barrier_tiles_m
  implicit none
  real :: a(8, 8), b(8, 8), c(8, 8)
  real, device :: a_d(8, 8), b_d(8, 8), c_d(8, 8)
  integer :: i
  a = reshape([(mod(i, 7), i = 1, 64)], [8, 8])
  b = reshape([(mod(i, 5), i = 1, 64)], [8, 8])
  a_d = a; b_d = b
  call multiply<<<dim3(2, 2, 1), dim3(tile, tile, 1)>>>(a_d, b_d, c_d, 8)
  c = c_d
  if (any(c /= matmul(a, b))) error stop 1
end program
