! porter: needs fortran_libraries/arguments
module porter_cudafor
  use, intrinsic :: iso_c_binding
  use porter_cuda_constants
  use porter_cuda_arguments
  implicit none
  private :: address, as_long, wait_for_openmp, wait_for_library
  integer, parameter :: cuda_stream_kind = c_intptr_t, cuda_count_kind = c_size_t
  type cudaEvent
    type(c_ptr) :: handle = c_null_ptr
  end type cudaEvent
contains
  function cudaGetErrorString(status) result(text)
    integer(c_int), intent(in) :: status
    character(len=256) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: i
    interface  ! hipfort has none
      type(c_ptr) function error_string(status) bind(c, name='hipGetErrorString')
        import :: c_int, c_ptr
        integer(c_int), value :: status
      end function error_string
    end interface
    call c_f_pointer(error_string(status), letters, [len(text)])
    text = ''
    do i = 1, len(text)
      if (letters(i) == c_null_char) exit
      text(i:i) = letters(i)
    end do
  end function cudaGetErrorString

! porter: end of lines
end module porter_cudafor
