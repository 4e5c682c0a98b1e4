  integer function cudaGetLastError()
    cudaGetLastError = last_error
    last_error = cudaSuccess
  end function cudaGetLastError

  integer function cudaPeekAtLastError()
    cudaPeekAtLastError = last_error
  end function cudaPeekAtLastError

  function cudaGetErrorString(status) result(text)
    integer, intent(in) :: status
    character(len=80) :: text
    select case (status)
    case (cudaSuccess)
      text = 'no error'
    case (cudaErrorInvalidValue)
      text = 'invalid argument'
    case (cudaErrorMemoryAllocation)
      text = 'out of memory'
    case (cudaErrorInvalidConfiguration)
      text = 'invalid configuration argument'
    case (cudaErrorInvalidDevice)
      text = 'invalid device ordinal'
    case (cudaErrorInvalidResourceHandle)
      text = 'invalid resource handle'
    case default
      text = 'unknown error'
    end select
  end function cudaGetErrorString
