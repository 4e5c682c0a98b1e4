module random_numbers_m
  use curand_device
  implicit none
contains
  attributes(global) subroutine draw(states, x)
    type(curandStateXORWOW) :: states(4096)
    real(8) :: x(4096, 3)
    integer(8) :: i
    i = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    call curand_init(7_8, i, 0_8, states(i))
    x(i, 1) = curand_uniform(states(i))
    x(i, 2) = curand_uniform_double(states(i))
    x(i, 3) = curand_normal(states(i))
  end subroutine
end module
program random_numbers
  use random_numbers_m
  implicit none
  type(curandStateXORWOW), device :: states(4096)
  real(8), device :: x_d(4096, 3)
  real(8) :: x(4096, 3)
  call draw<<<32, 128>>>(states, x_d)
  x = x_d
  if (any(x(:, :2) <= 0 .or. x(:, :2) > 1)) error stop 1
  if (any(abs(sum(x, 1) / 4096 - [0.5, 0.5, 0.0]) > [0.02, 0.02, 0.06])) error stop 2
  if (any(abs(sum(x**2, 1) / 4096 - [1, 1, 3] / 3.0) > [0.02, 0.02, 0.08])) error stop 3
  if (abs(sum(x(2:, 1) * x(:4095, 1)) / 4095 - 0.25) > 0.02) error stop 4
end program
