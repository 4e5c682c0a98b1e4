module stages
  implicit none
  type probe
    real :: reading = 0
    real, allocatable :: samples(:), notes(:)
  end type
  real, allocatable :: table(:)
  !$acc declare create(table)
  real, allocatable :: shared(:)
  interface visit
    module procedure visit_row
  end interface
contains
  subroutine visit_row(row)
    real :: row(:)
    !$acc enter data create(row)
    !$acc kernels
    row = row + 2
    !$acc end kernels
    !$acc exit data delete(row) finalize
  end subroutine

  subroutine weigh(v, n, weight)
    integer :: n, i
    real :: v(60), weight
    !$acc kernels
    do i = 1, n
      v(i) = v(i) * weight
    end do
    do i = 1, n
      v(i) = v(i) + 1
    end do
    !$acc end kernels
  end subroutine

  subroutine shift(n, v)
    integer :: n, i
    real :: v(*)
    !$acc parallel loop
    do i = 2, n
      v(i) = i
    end do
  end subroutine

  subroutine fetch(edge)
    real :: edge(:)
    !$acc update self(edge)
  end subroutine

  subroutine overwrite(v)
    real :: v(40)
    v = 8
  end subroutine

  subroutine by_library(v)
    real :: v(:)
    !$acc host_data use_device(v, shared)
    call overwrite(v)
    call overwrite(shared)
    !$acc end host_data
  end subroutine

  subroutine leave_early(v, stops)
    real :: v(60)
    logical :: stops
    !$acc data copy(v)
    !$acc kernels
    v = 4
    !$acc end kernels
    if (stops) return
    !$acc end data
  end subroutine
end module

program across_calls
  use stages
  implicit none
  real :: a(60), plane(4, 30), weight
  real, allocatable :: now(:), next(:), spare(:)
  type(probe) :: p
  integer :: i, round

  a = 1
  !$acc data copy(a)
  call visit(a)
  !$acc end data
  if (any(a /= 3)) error stop 1

  weight = 0
  !$acc data copy(a(1:20)) create(weight)
  !$acc serial present(weight)
  weight = 2
  !$acc end serial
  call weigh(a, 20, weight)
  !$acc end data
  if (any(a(:20) /= 7) .or. any(a(21:) /= 3)) error stop 2

  call shift(60, a)
  if (a(1) /= 7 .or. a(60) /= 60) error stop 3

  plane = 0
  !$acc data create(plane)
  !$acc kernels
  plane = 5
  !$acc end kernels
  call fetch(plane(3, :))
  !$acc end data
  if (any(plane(3, :) /= 5)) error stop 4

  allocate (now(40), next(40), shared(40), source=0.0)
  !$acc enter data copyin(now, next)
  do round = 1, 3
    !$acc parallel loop default(present)
    do i = 1, 40
      next(i) = now(i) + round
    end do
    call move_alloc(now, spare)
    call move_alloc(next, now)
    call move_alloc(spare, next)
  end do
  !$acc exit data copyout(now, next)
  if (any(now /= 6) .or. any(next /= 3)) error stop 5

  !$acc data copyout(now, shared)
  call by_library(now)
  !$acc end data
  if (any(now /= 8) .or. any(shared /= 8)) error stop 6

  allocate (p%samples(40), p%notes(2), source=1.0)
  !$acc data copy(p, p%samples)
  !$acc serial
  p%reading = sum(p%samples)
  !$acc end serial
  p%notes = 9
  !$acc end data
  if (p%reading /= 40 .or. any(p%notes /= 9)) error stop 7

  allocate (table(3))
  table = a
  !$acc update device(table)
  weight = 0
  !$acc parallel loop reduction(max:weight)
  do i = 1, 60
    weight = max(weight, table(i))
  end do
  if (weight /= 60) error stop 8

  call leave_early(a, .true.)
  if (any(a /= 4)) error stop 9
end program
