! Random numbers in kernels, with the names of NVIDIA's curand_device. The generator is Marsaglia's xorwow, as there,
! but a hash of the seed and the sequence starts it, so the numbers differ. An offset is skipped one number at a time.
module porter_device_random
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  implicit none
  private
  public :: curandStateXORWOW, curand_init, curand_uniform, curand_uniform_double, curand_normal, curand_normal_double
  integer(int64), parameter :: low_half = 4294967295_int64
  type curandStateXORWOW
    integer(int64) :: v1, v2, v3, v4, v5, counter ! 32 bits of each are used
  end type curandStateXORWOW
  interface curand_init
    module procedure start, start_long_seed, start_short
  end interface curand_init
! porter: end of lines
contains
  integer(int64) function absorbed(hash, word)
    integer(int64), value :: hash, word
    !$omp declare target
    absorbed = iand(ieor(hash, word), low_half)
    absorbed = iand(ieor(absorbed, ishft(absorbed, -16)) * 73244475, low_half)
    absorbed = iand(ieor(absorbed, ishft(absorbed, -16)) * 73244475, low_half)
    absorbed = ieor(absorbed, ishft(absorbed, -16))
  end function absorbed

  integer(int64) function first_word(place, seed, sequence)
    integer, value :: place
    integer(int64), value :: seed, sequence
    !$omp declare target
    first_word = absorbed(absorbed(place * 2654435769_int64, seed), ishft(seed, -32))
    first_word = absorbed(absorbed(first_word, sequence), ishft(sequence, -32))
  end function first_word

  integer(int64) function next_word(state)
    type(curandStateXORWOW), intent(inout) :: state
    integer(int64) :: t
    !$omp declare target
    t = ieor(state%v1, ishft(state%v1, -2))
    state%v1 = state%v2
    state%v2 = state%v3
    state%v3 = state%v4
    state%v4 = state%v5
    state%v5 = iand(ieor(ieor(state%v5, ishft(state%v5, 4)), ieor(t, ishft(t, 1))), low_half)
    state%counter = iand(state%counter + 362437, low_half)
    next_word = iand(state%v5 + state%counter, low_half)
  end function next_word

  subroutine start(seed, sequence, offset, state)
    integer(int64), value :: seed, sequence, offset
    type(curandStateXORWOW), intent(out) :: state
    integer(int64) :: i, skipped
    !$omp declare target
    state%v1 = first_word(1, seed, sequence)
    state%v2 = first_word(2, seed, sequence)
    state%v3 = first_word(3, seed, sequence)
    state%v4 = first_word(4, seed, sequence)
    state%v5 = first_word(5, seed, sequence)
    state%counter = first_word(6, seed, sequence)
    do i = 1, offset
      skipped = next_word(state)
    end do
  end subroutine start

  subroutine start_long_seed(seed, sequence, offset, state)
    integer(int64), value :: seed
    integer(int32), value :: sequence, offset
    type(curandStateXORWOW), intent(out) :: state
    !$omp declare target
    call start(seed, int(sequence, int64), int(offset, int64), state)
  end subroutine start_long_seed

  subroutine start_short(seed, sequence, offset, state)
    integer(int32), value :: seed, sequence, offset
    type(curandStateXORWOW), intent(out) :: state
    !$omp declare target
    call start_long_seed(int(seed, int64), sequence, offset, state)
  end subroutine start_short

  ! Above 0 and at most 1, as are the doubles.
  real(real32) function curand_uniform(state)
    type(curandStateXORWOW), intent(inout) :: state
    !$omp declare target
    curand_uniform = real(ishft(next_word(state), -8) + 1, real32) / 2**24
  end function curand_uniform

  real(real64) function curand_uniform_double(state)
    type(curandStateXORWOW), intent(inout) :: state
    integer(int64) :: bits
    !$omp declare target
    bits = ishft(next_word(state), 21)
    curand_uniform_double = real(ieor(bits, next_word(state)) + 1, real64) / 2_int64**53
  end function curand_uniform_double

  real(real64) function curand_normal_double(state)
    type(curandStateXORWOW), intent(inout) :: state
    real(real64) :: radius
    !$omp declare target
    radius = sqrt(-2 * log(curand_uniform_double(state)))
    curand_normal_double = radius * cos(2 * acos(-1.0_real64) * curand_uniform_double(state))
  end function curand_normal_double

  real(real32) function curand_normal(state)
    type(curandStateXORWOW), intent(inout) :: state
    !$omp declare target
    curand_normal = real(curand_normal_double(state), real32)
  end function curand_normal
end module porter_device_random
