  ! Hints about managed data go to HIP's runtime, if there is one. They change no result, so a refusal is no error.
  integer function cudaMemPrefetchAsync(devptr, count, device, stream)
    class(*), dimension(..), target :: devptr
    class(*), intent(in) :: count
    integer, intent(in) :: device
    class(*), intent(in), optional :: stream
    abstract interface
      integer(c_int) function prefetch_bytes(start, bytes, device, stream) bind(c)
        import :: c_int, c_ptr, c_size_t
        type(c_ptr), value :: start, stream
        integer(c_size_t), value :: bytes
        integer(c_int), value :: device
      end function prefetch_bytes
    end interface
    procedure(prefetch_bytes), pointer :: prefetch
    integer :: ignored
    cudaMemPrefetchAsync = cudaSuccess
    if (.not. has_hip()) return
    call c_f_procpointer(hip_function('hipMemPrefetchAsync', load=.true.), prefetch)
    ignored = prefetch(address(devptr), whole_number(count) * storage_size(devptr) / 8, device, c_null_ptr)
  end function cudaMemPrefetchAsync

  integer function cudaMemAdvise(devptr, count, advice, device)
    class(*), dimension(..), target :: devptr
    class(*), intent(in) :: count
    integer, intent(in) :: advice, device
    abstract interface
      integer(c_int) function advise_bytes(start, bytes, advice, device) bind(c)
        import :: c_int, c_ptr, c_size_t
        type(c_ptr), value :: start
        integer(c_size_t), value :: bytes
        integer(c_int), value :: advice, device
      end function advise_bytes
    end interface
    procedure(advise_bytes), pointer :: advise
    integer :: ignored
    cudaMemAdvise = cudaSuccess
    if (.not. has_hip()) return
    call c_f_procpointer(hip_function('hipMemAdvise', load=.true.), advise)
    ignored = advise(address(devptr), whole_number(count) * storage_size(devptr) / 8, advice, device)
  end function cudaMemAdvise
