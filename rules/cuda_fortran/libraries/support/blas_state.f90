! porter: needs fortran_libraries/arguments
module porter_cublas_state
  use, intrinsic :: iso_c_binding
  use hipfort_hipblas_enums
  use porter_cuda_arguments, only: as_long
  implicit none
  private
  public :: cublasHandle, cublasInit, cublasShutdown, cublasGetError, cublasGetHandle
  public :: cublasSetMathMode
  integer, parameter, public :: CUBLAS_DEFAULT_MATH = 0, CUBLAS_TENSOR_OP_MATH = 1, CUBLAS_PEDANTIC_MATH = 2
  integer, parameter, public :: CUBLAS_TF32_TENSOR_OP_MATH = 3
  public :: legacy_handle, record_error, blas_operation, blas_fill, blas_side, blas_diagonal
  type cublasHandle
    type(c_ptr) :: handle = c_null_ptr
  end type cublasHandle
  ! The routines that take no handle share these.
  type(cublasHandle), save :: shared
  integer(c_int), save :: last_error = 0
contains
  integer(c_int) function cublasInit()
    use hipfort_hipblas, only: hipblasCreate
    cublasInit = 0
    if (.not. c_associated(shared%handle)) cublasInit = hipblasCreate(shared%handle)
  end function cublasInit

  integer(c_int) function cublasShutdown()
    use hipfort_hipblas, only: hipblasDestroy
    cublasShutdown = 0
    if (c_associated(shared%handle)) cublasShutdown = hipblasDestroy(shared%handle)
    shared%handle = c_null_ptr
  end function cublasShutdown

  integer(c_int) function cublasGetError()
    cublasGetError = last_error
    last_error = 0
  end function cublasGetError

  type(cublasHandle) function cublasGetHandle()
    cublasGetHandle%handle = legacy_handle()
  end function cublasGetHandle

  ! A mode only allows less precision. hipfort has no way to set one, so every product keeps its full precision.
  integer(c_int) function cublasSetMathMode(handle, mode)
    type(cublasHandle), intent(in) :: handle
    integer, intent(in) :: mode
    cublasSetMathMode = 0
  end function cublasSetMathMode

  type(c_ptr) function legacy_handle()
    call record_error(cublasInit())
    legacy_handle = shared%handle
  end function legacy_handle

  subroutine record_error(status)
    integer(c_int), intent(in) :: status
    if (status /= 0) last_error = status
  end subroutine record_error

  ! An option is one of BLAS's letters, one of hipBLAS's constants, or cuBLAS's number for it, counted from 0.
  integer(c_int) function option(given, letters, constants)
    class(*), intent(in) :: given
    character(*), intent(in) :: letters
    integer(c_int), intent(in) :: constants(:)
    integer :: place
    select type (given)
    type is (character(*))
      place = index(letters, achar(ior(iachar(given(1:1)), 32)))
      option = -1
    class default
      option = int(as_long(given), c_int)
      place = option + 1
    end select
    if (place >= 1 .and. place <= size(constants)) option = constants(place)
  end function option

  integer(c_int) function blas_operation(given)
    class(*), intent(in) :: given
    blas_operation = option(given, 'ntc', [HIPBLAS_OP_N, HIPBLAS_OP_T, HIPBLAS_OP_C])
  end function blas_operation

  integer(c_int) function blas_fill(given)
    class(*), intent(in) :: given
    blas_fill = option(given, 'lu', [HIPBLAS_FILL_MODE_LOWER, HIPBLAS_FILL_MODE_UPPER])
  end function blas_fill

  integer(c_int) function blas_side(given)
    class(*), intent(in) :: given
    blas_side = option(given, 'lr', [HIPBLAS_SIDE_LEFT, HIPBLAS_SIDE_RIGHT])
  end function blas_side

  integer(c_int) function blas_diagonal(given)
    class(*), intent(in) :: given
    blas_diagonal = option(given, 'nu', [HIPBLAS_DIAG_NON_UNIT, HIPBLAS_DIAG_UNIT])
  end function blas_diagonal
end module porter_cublas_state
