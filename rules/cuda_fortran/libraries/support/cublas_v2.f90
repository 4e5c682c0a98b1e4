! porter: needs fortran_libraries/blas_state
module porter_cublas_v2
  use, intrinsic :: iso_c_binding
  use porter_cuda_constants
  use porter_cuda_arguments
  use porter_cublas_state
  implicit none
  private :: address, as_long, wait_for_openmp, wait_for_library
  private :: legacy_handle, record_error, blas_operation, blas_fill, blas_side, blas_diagonal
contains
! porter: end of lines
end module porter_cublas_v2
