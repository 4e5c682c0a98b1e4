program copies_and_sets
  use cudafor
  implicit none
  real(8) :: a(4, 3), b(4, 3)
  real(8), device :: a_d(4, 3), b_d(4, 3)
  integer(cuda_stream_kind) :: stream
  integer :: status(7), i
  a = reshape([(i, i = 1, 12)], [4, 3])
  status(1) = cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking)
  status(2) = cudaMemcpy(a_d, a, size(a))
  status(3) = cudaMemset(b_d, -1d0, 12)
  status(4) = cudaMemcpyAsync(b_d(1, 3), a_d(1, 1), 3_8, cudaMemcpyDeviceToDevice, stream)
  status(5) = cudaMemcpy2DAsync(b_d(2, 1), 4, a(3, 2), 4, 2, 2, stream=stream)
  status(6) = cudaStreamSynchronize(stream)
  status(7) = cudaMemcpy(b, b_d, 12, cudaMemcpyDeviceToHost)
  if (any(status /= cudaSuccess)) error stop 1
  if (any(b /= reshape([-1, 7, 8, -1, -1, 11, 12, -1, 1, 2, 3, -1], [4, 3]))) error stop 2
  if (sum(b_d) /= sum(b)) error stop 3
end program
