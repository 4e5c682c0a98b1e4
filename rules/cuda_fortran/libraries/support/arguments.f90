! porter: needs fortran_libraries/constants
module porter_cuda_arguments
  use, intrinsic :: iso_c_binding
  implicit none
contains
  ! Inside `target data use_device_addr`, this is the address on the device.
  type(c_ptr) function address(x)
    type(*), dimension(..), optional, target :: x
    address = c_null_ptr
    if (present(x)) address = c_loc(x)
  end function address

  ! hipfort takes an array of addresses by its first element.
  function first_address(x) result(first)
    type(*), dimension(..), target :: x
    type(c_ptr), pointer :: first
    call c_f_pointer(c_loc(x), first)
  end function first_address

  integer(c_int64_t) function as_long(x)
    class(*), intent(in) :: x
    select type (x)
    type is (integer(c_int))
      as_long = x
    type is (integer(c_int64_t))
      as_long = x
    class default
      error stop 'porter_hipfort: an integer argument has an unsupported kind'
    end select
  end function as_long

  ! OpenMP's kernels and HIP's streams are not ordered with each other, so a library call waits on both sides.
  subroutine wait_for_openmp()
    !$omp taskwait
  end subroutine wait_for_openmp

  subroutine wait_for_library(status)
    use hipfort, only: hipDeviceSynchronize
    integer(c_int), intent(inout) :: status
    integer(c_int), parameter :: execution_failed = 4  ! in hipBLAS; any status but 0 is a failure in hipFFT too
    if (hipDeviceSynchronize() /= 0 .and. status == 0) status = execution_failed
  end subroutine wait_for_library
end module porter_cuda_arguments
