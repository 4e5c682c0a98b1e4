! Each way in which a Fortran region reaches its data.
module fields
  implicit none
  integer, parameter :: wp = kind(1d0)
  type :: particle
    real :: x
    integer :: cell
  end type
  type :: grid
    real(wp), allocatable :: u(:, :)
  end type
contains
  subroutine scale(a, n, extra)
    integer :: n, i
    real(wp) :: a(*)
    real(wp), optional :: extra(n)
    !$acc parallel loop present(a(1:n))
    do i = 1, n
      a(i) = 1.25_wp * a(i)
      if (present(extra)) extra(i) = extra(i) + 1
    end do
  end subroutine
end module

program shapes
  use fields
  implicit none
  integer, parameter :: n = 200
  integer :: i, j, step, size
  real(wp), allocatable :: old(:), next(:), part(:)
  complex, allocatable :: wave(:)
  logical :: mask(n)
  type(particle) :: particles(n)
  type(grid) :: g, blocks(2)
  real(wp) :: total
  size = 8
  allocate(old(n), next(n), part(2 * n), wave(n), g%u(size, n))
  old = [(1 + mod(i, 7), i = 1, n)]
  next = old
  part = 2
  !$acc data copy(old, part(1:n)) create(next)
  do step = 1, 40
    !$acc kernels
    next(2:n - 1) = 0.5_wp * (old(1:n - 2) + old(3:n))
    if (mod(step, 2) == 0) then
      old(2:n - 1) = 0.75_wp * next(2:n - 1)
    end if
    !$acc end kernels
    if (step == 20) then
      !$acc update self(old)
      print *, old(5)
    end if
  end do
  call scale(part, n, old)
  !$acc end data
  !$acc parallel loop copyout(wave, mask, particles)
  do i = 1, n
    wave(i) = cmplx(i, 0.5 * i)
    mask(i) = mod(i, 3) == 0
    particles(i)%x = 0.125 * i
    particles(i)%cell = i / 10
  end do
  !$acc end parallel loop
  !$acc enter data copyin(g) create(g%u)
  !$acc parallel loop collapse(2) present(g)
  do j = 1, n
    do i = 1, size
      g%u(i, j) = i + 4.5_wp * j
    end do
  end do
  allocate(blocks(1)%u(n, 1), blocks(2)%u(n, 1))
  !$acc enter data copyin(blocks, blocks(1)%u, blocks(2)%u)
  !$acc parallel loop collapse(2) present(blocks)
  do j = 1, 2
    do i = 1, n
      blocks(j)%u(i, 1) = i * j
    end do
  end do
  total = 0
  !$acc parallel loop reduction(+:total) present(g)
  do j = 1, n
    total = total + g%u(1, j) / 3
  end do
  print *, old(9), part(3), wave(2), count(mask), particles(20)%cell, total
end program
