  function pointer_to(address)
    integer(word), intent(in) :: address
    type(c_ptr) :: pointer_to
    pointer_to = transfer(address, c_null_ptr)
  end function

  subroutine wait_for_device()
    ACC wait
    OMP taskwait
  end subroutine

  subroutine locate(x, address)
    integer(c_int8_t), target :: x(1)
    integer(word), intent(out) :: address
    address = transfer(c_loc(x), address)
  end subroutine

  subroutine locate_on_device(x, address)
    integer(c_int8_t), target :: x(1)
    integer(word), intent(out) :: address
    ACC host_data use_device(x) if_present
    call locate(x, address)
    ACC end host_data
  end subroutine

  ! Whether the device has a copy of its own.
  logical function on_device(address)
    WITH_OMP use omp_lib
    integer(word), intent(in) :: address
    integer(c_int8_t), pointer, contiguous :: x(:)
    integer(word) :: there
    call c_f_pointer(pointer_to(address), x, [1])
    call locate_on_device(x, there)
    on_device = there /= address
    WITH_OMP if (omp_get_num_devices() > 0) on_device = is_mapped()
    WITH_OMP contains
    WITH_OMP logical function is_mapped()
    WITH_OMP integer(c_int) :: device
    WITH_OMP type(c_ptr) :: host
    WITH_OMP device = omp_get_default_device()
    WITH_OMP host = pointer_to(address)
    WITH_OMP is_mapped = omp_target_is_present(host, device) /= 0
    WITH_OMP end function
  end function

  logical function has_device()
    integer(c_int8_t), target :: probe(8)
    integer(word) :: address
    if (device_answer < 0) then
      call locate(probe, address)
      call hold(probe, 8_word)
      device_answer = merge(1, 0, on_device(address))
      call bring_back(probe, 8_word)
    end if
    has_device = device_answer == 1
  end function

  subroutine hold(x, bytes)
    integer(word), intent(in) :: bytes
    integer(c_int8_t) :: x(bytes)
    ACC enter data create(x)
    OMP target enter data map(alloc: x)
  end subroutine

  subroutine bring_back(x, bytes)
    integer(word), intent(in) :: bytes
    integer(c_int8_t) :: x(bytes)
    ACC exit data copyout(x)
    OMP target exit data map(from: x)
  end subroutine

  subroutine fill_on_device(x, bytes, byte)
    integer(word), value :: bytes, byte
    integer(c_int8_t) :: x(bytes)
    integer(word) :: each
    ACC parallel loop present(x)
    OMP target teams distribute parallel do map(alloc: x)
    do each = 1, bytes
      x(each) = int(byte, c_int8_t)
    end do
  end subroutine
