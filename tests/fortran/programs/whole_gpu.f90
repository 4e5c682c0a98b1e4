module leftovers
  implicit none
  real :: radius
  real :: column(3)
  !$omp threadprivate(column)
contains
  subroutine mirror(v, w)
    !$acc routine seq
    real :: v(:), w(:)
    w = v(size(v):1:-1)
  end subroutine
end module

program whole_gpu
  use leftovers
  implicit none
  real, allocatable :: cube(:, :, :), rows(:, :), flipped(:, :)
  real :: board(0:21, 0:21), corner(3), t
  integer :: i, j, k, n
  n = 30 + command_argument_count()
  allocate (cube(n, n, 4), rows(3, n), flipped(3, n), source=1.0)

  !$acc kernels
  do k = 1, 4
    cube(:, :, k) = k * cube(:, :, k)
  end do
  do k = 1, 4
    t = k
    cube(:, :, k) = cube(:, :, k) + t
  end do
  do j = 1, n
    do i = 1, n
      radius = 2 * cube(i, j, 1)
      cube(i, j, 1) = radius
    end do
  end do
  !$acc end kernels
  call expect(all(cube(:, :, 1) == 4) .and. all(cube(:, :, 4) == 8))

  !$acc parallel loop private(corner)
  do i = 1, n
    corner = [real(i), 0.0, 2.0]
    rows(:, i) = rows(:, i) + corner
    call mirror(rows(:, i), flipped(:, i))
  end do
  !$acc end loop
  call expect(all(flipped(:, 5) == [3, 1, 6]))

  board = 1
  !$acc parallel loop gang vector_length(32)
  do j = 1, 20
    !$acc loop vector
    do i = 2 - mod(j, 2), 20, 2
      board(i, j) = board(i, j - 1) + board(i, j + 1) + board(i - 1, j)
    end do
  end do
  call expect(sum(board(1:20, 1:20)) == 800)

  !$omp parallel
  !$omp do
  !$acc parallel loop private(column)
  do i = 1, n
    column(1) = i
    rows(1, i) = rows(2, i) + column(1)
  end do
  !$omp end do
  !$omp end parallel
  call expect(rows(1, n) == n + 1)

  !$acc parallel loop
  do 20 j = 1, n
    t = j
    !$acc loop
    do 20 i = 1, n
20      cube(i, j, 2) = t
  call expect(cube(2, 7, 2) == 7)
end program

subroutine expect(holds)
  logical :: holds
  if (.not. holds) error stop 1
end subroutine
