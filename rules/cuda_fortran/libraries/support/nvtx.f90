! ROCTX's ranges have no colours. Link with -lroctx64.
module porter_nvtx
  use, intrinsic :: iso_c_binding, only: c_null_char, c_size_t
  use hipfort_roctx, only: roctxRangePush, roctxRangePop, roctxRangeStart, roctxRangeStop, roctxMark
  implicit none
  private
  public :: nvtxStartRange, nvtxEndRange, nvtxRangeId, nvtxRangeStart, nvtxRangeEnd, nvtxMark
  type nvtxRangeId
    integer(c_size_t) :: id
  end type nvtxRangeId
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

  type(nvtxRangeId) function nvtxRangeStart(name)
    character(*), intent(in) :: name
    nvtxRangeStart%id = roctxRangeStart(trim(name) // c_null_char)
  end function nvtxRangeStart

  subroutine nvtxRangeEnd(range)
    type(nvtxRangeId), intent(in) :: range
    call roctxRangeStop(range%id)
  end subroutine nvtxRangeEnd

  subroutine nvtxMark(name)
    character(*), intent(in) :: name
    call roctxMark(trim(name) // c_null_char)
  end subroutine nvtxMark
end module porter_nvtx
