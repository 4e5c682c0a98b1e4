program loop_reduce_clauses
  use cudafor
  implicit none
  integer(cuda_stream_kind) :: stream
  real(8), device :: total_d
  real(8) :: a, b, top, total
  integer :: i, j, status
  status = cudaStreamCreate(stream)
  a = 0; b = 0; top = -1; total_d = 1
  !$cuf kernel do(2) <<<*, *, stream=stream>>> reduce(+:a, b) &
  !$cuf reduce(max:top)
  do j = 1, 10
    do i = 1, 10
      a = a + i
      b = b + j * 2
      top = max(top, real(i * j, 8))
    end do
  end do
  !$cuf kernel do(1) <<<*, *, 0, stream>>>
  do i = 1, 10
    total_d = total_d + i
  end do
  total = total_d
  if (a /= 550 .or. b /= 1100 .or. top /= 100 .or. total /= 56) error stop 1
end program
