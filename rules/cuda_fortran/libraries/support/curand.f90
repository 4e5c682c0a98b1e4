! porter: needs fortran_libraries/arguments
! hipRAND's generators give other numbers than cuRAND's for the same seed.
module porter_curand
  use, intrinsic :: iso_c_binding
  use porter_cuda_arguments
  use hipfort_hiprand_enums, only: CURAND_STATUS_SUCCESS => HIPRAND_STATUS_SUCCESS, &
    CURAND_RNG_PSEUDO_DEFAULT => HIPRAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_XORWOW => HIPRAND_RNG_PSEUDO_XORWOW, &
    CURAND_RNG_PSEUDO_MRG32K3A => HIPRAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32 => HIPRAND_RNG_PSEUDO_MTGP32, &
    CURAND_RNG_PSEUDO_MT19937 => HIPRAND_RNG_PSEUDO_MT19937, CURAND_RNG_QUASI_DEFAULT => HIPRAND_RNG_QUASI_DEFAULT, &
    CURAND_RNG_PSEUDO_PHILOX4_32_10 => HIPRAND_RNG_PSEUDO_PHILOX4_32_10, &
    CURAND_RNG_QUASI_SOBOL32 => HIPRAND_RNG_QUASI_SOBOL32
  implicit none
  private :: address, as_long, wait_for_openmp, wait_for_library
  type curandGenerator
    type(c_ptr) :: handle = c_null_ptr
  end type curandGenerator
  interface curandGenerate
    module procedure porter_generate_bits, porter_generate_uniform, curandGenerateUniformDouble
    module procedure porter_generate_normal, curandGenerateNormalDouble
  end interface
  interface curandGenerateUniform
    module procedure porter_generate_uniform, curandGenerateUniformDouble
  end interface
  interface curandGenerateNormal
    module procedure porter_generate_normal, curandGenerateNormalDouble
  end interface
  interface curandGenerateLogNormal
    module procedure porter_generate_log_normal, curandGenerateLogNormalDouble
  end interface
contains
  integer(c_int) function curandCreateGenerator(generator, rng_type) result(status)
    use hipfort_hiprand, only: hiprandCreateGenerator
    type(curandGenerator), intent(out) :: generator
    integer(c_int), intent(in) :: rng_type
    status = hiprandCreateGenerator(generator%handle, rng_type)
  end function curandCreateGenerator

  integer(c_int) function curandCreateGeneratorHost(generator, rng_type) result(status)
    use hipfort_hiprand, only: hiprandCreateGeneratorHost
    type(curandGenerator), intent(out) :: generator
    integer(c_int), intent(in) :: rng_type
    status = hiprandCreateGeneratorHost(generator%handle, rng_type)
  end function curandCreateGeneratorHost

  integer(c_int) function curandDestroyGenerator(generator) result(status)
    use hipfort_hiprand, only: hiprandDestroyGenerator
    type(curandGenerator), intent(in) :: generator
    status = hiprandDestroyGenerator(generator%handle)
  end function curandDestroyGenerator

  integer(c_int) function curandGenerateSeeds(generator) result(status)
    use hipfort_hiprand, only: hiprandGenerateSeeds
    type(curandGenerator), intent(in) :: generator
    status = hiprandGenerateSeeds(generator%handle)
  end function curandGenerateSeeds

  integer(c_int) function curandSetStream(generator, stream) result(status)
    use hipfort_hiprand, only: hiprandSetStream
    type(curandGenerator), intent(in) :: generator
    class(*), intent(in) :: stream
    status = hiprandSetStream(generator%handle, transfer(as_long(stream), c_null_ptr))
  end function curandSetStream

  integer(c_int) function curandSetPseudoRandomGeneratorSeed(generator, seed) result(status)
    use hipfort_hiprand, only: hiprandSetPseudoRandomGeneratorSeed
    type(curandGenerator), intent(in) :: generator
    class(*), intent(in) :: seed
    status = hiprandSetPseudoRandomGeneratorSeed(generator%handle, int(as_long(seed), c_long_long))
  end function curandSetPseudoRandomGeneratorSeed

  integer(c_int) function curandSetGeneratorOffset(generator, offset) result(status)
    use hipfort_hiprand, only: hiprandSetGeneratorOffset
    type(curandGenerator), intent(in) :: generator
    class(*), intent(in) :: offset
    status = hiprandSetGeneratorOffset(generator%handle, int(as_long(offset), c_long_long))
  end function curandSetGeneratorOffset

  integer(c_int) function porter_generate_bits(generator, array, num) result(status)
    use hipfort_hiprand, only: hiprandGenerate
    type(curandGenerator), intent(in) :: generator
    integer(c_int), dimension(..), target :: array
    class(*), intent(in) :: num
    call wait_for_openmp()
    status = hiprandGenerate(generator%handle, address(array), int(as_long(num), c_size_t))
    call wait_for_library(status)
  end function porter_generate_bits

  integer(c_int) function porter_generate_uniform(generator, array, num) result(status)
    use hipfort_hiprand, only: hiprandGenerateUniform
    type(curandGenerator), intent(in) :: generator
    real(c_float), dimension(..), target :: array
    class(*), intent(in) :: num
    call wait_for_openmp()
    status = hiprandGenerateUniform(generator%handle, address(array), int(as_long(num), c_size_t))
    call wait_for_library(status)
  end function porter_generate_uniform

  integer(c_int) function curandGenerateUniformDouble(generator, array, num) result(status)
    use hipfort_hiprand, only: hiprandGenerateUniformDouble
    type(curandGenerator), intent(in) :: generator
    real(c_double), dimension(..), target :: array
    class(*), intent(in) :: num
    call wait_for_openmp()
    status = hiprandGenerateUniformDouble(generator%handle, address(array), int(as_long(num), c_size_t))
    call wait_for_library(status)
  end function curandGenerateUniformDouble

  integer(c_int) function porter_generate_normal(generator, array, num, mean, stddev) result(status)
    use hipfort_hiprand, only: hiprandGenerateNormal
    type(curandGenerator), intent(in) :: generator
    real(c_float), dimension(..), target :: array
    class(*), intent(in) :: num
    real(c_float), intent(in) :: mean, stddev
    call wait_for_openmp()
    status = hiprandGenerateNormal(generator%handle, address(array), int(as_long(num), c_size_t), mean, stddev)
    call wait_for_library(status)
  end function porter_generate_normal

  integer(c_int) function curandGenerateNormalDouble(generator, array, num, mean, stddev) result(status)
    use hipfort_hiprand, only: hiprandGenerateNormalDouble
    type(curandGenerator), intent(in) :: generator
    real(c_double), dimension(..), target :: array
    class(*), intent(in) :: num
    real(c_double), intent(in) :: mean, stddev
    call wait_for_openmp()
    status = hiprandGenerateNormalDouble(generator%handle, address(array), int(as_long(num), c_size_t), mean, stddev)
    call wait_for_library(status)
  end function curandGenerateNormalDouble

  integer(c_int) function porter_generate_log_normal(generator, array, num, mean, stddev) result(status)
    use hipfort_hiprand, only: hiprandGenerateLogNormal
    type(curandGenerator), intent(in) :: generator
    real(c_float), dimension(..), target :: array
    class(*), intent(in) :: num
    real(c_float), intent(in) :: mean, stddev
    call wait_for_openmp()
    status = hiprandGenerateLogNormal(generator%handle, address(array), int(as_long(num), c_size_t), mean, stddev)
    call wait_for_library(status)
  end function porter_generate_log_normal

  integer(c_int) function curandGenerateLogNormalDouble(generator, array, num, mean, stddev) result(status)
    use hipfort_hiprand, only: hiprandGenerateLogNormalDouble
    type(curandGenerator), intent(in) :: generator
    real(c_double), dimension(..), target :: array
    class(*), intent(in) :: num
    real(c_double), intent(in) :: mean, stddev
    call wait_for_openmp()
    status = hiprandGenerateLogNormalDouble(generator%handle, address(array), int(as_long(num), c_size_t), mean, stddev)
    call wait_for_library(status)
  end function curandGenerateLogNormalDouble
end module porter_curand
