! Heat spreads over a square plate whose edges are held at zero.
module plate
  implicit none
  integer, parameter :: n = 63
  real(8), parameter :: pi = acos(-1d0), rate = 0.2d0
  real(8), allocatable :: now(:, :), next(:, :)
  !@cuf attributes(device) :: now, next
contains
  ! The slowest mode keeps its shape, and loses the same share in each step.
  subroutine start()
    real(8) :: mode(0:n + 1, 0:n + 1)
    integer :: i, j
    do j = 0, n + 1
      do i = 0, n + 1
        mode(i, j) = sin(pi * i / (n + 1)) * sin(pi * j / (n + 1))
      end do
    end do
    allocate(now(0:n + 1, 0:n + 1), next(0:n + 1, 0:n + 1))
    now = mode
    next = 0
  end subroutine

  subroutine step(change)
    real(8), intent(out) :: change
    real(8) :: flow
    integer :: i, j
    change = 0
    !$cuf kernel do(2) <<<*, *>>>
    do j = 1, n
      do i = 1, n
        flow = rate * (now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1) - 4 * now(i, j))
        next(i, j) = now(i, j) + flow
        change = max(change, abs(flow))
      end do
    end do
    now = next
  end subroutine
end module
