! ROCTX's ranges have no colours. Link with -lroctx64.
module porter_nvtx
  use, intrinsic :: iso_c_binding, only: c_null_char
  use hipfort_roctx, only: roctxRangePush, roctxRangePop
  implicit none
  private
  public :: nvtxStartRange, nvtxEndRange
contains
  subroutine nvtxStartRange(name, id)
    character(*), intent(in) :: name
    integer, intent(in), optional :: id
    integer :: depth
    depth = roctxRangePush(trim(name) // c_null_char)
  end subroutine nvtxStartRange

  subroutine nvtxEndRange()
    integer :: depth
    depth = roctxRangePop()
  end subroutine nvtxEndRange
end module porter_nvtx
