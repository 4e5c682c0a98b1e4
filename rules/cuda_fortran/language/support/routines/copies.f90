  ! Counts are in elements. Data is on the device if OpenMP has mapped it, so the direction need not be given.
  integer function cudaMemcpy(dst, src, count, kdir)
    use omp_lib, only: omp_get_default_device
    class(*), dimension(..), target :: dst, src
    class(*), intent(in) :: count
    class(*), intent(in), optional :: kdir
    cudaMemcpy = cudaMemcpyPeer(dst, omp_get_default_device(), src, omp_get_default_device(), count)
  end function cudaMemcpy

  integer function cudaMemcpyAsync(dst, src, count, kdir, stream)
    class(*), dimension(..), target :: dst, src
    class(*), intent(in) :: count
    class(*), intent(in), optional :: kdir, stream
    cudaMemcpyAsync = cudaMemcpy(dst, src, count)
  end function cudaMemcpyAsync

  integer function cudaMemcpyPeer(dst, dstdev, src, srcdev, count)
    use omp_lib, only: omp_target_memcpy
    class(*), dimension(..), target :: dst, src
    integer, intent(in) :: dstdev, srcdev
    class(*), intent(in) :: count
    integer(c_size_t), parameter :: start = 0
    integer(c_size_t) :: bytes
    integer(c_int) :: to_device, from_device
    type(c_ptr) :: to, from
    cudaMemcpyPeer = cudaSuccess
    bytes = whole_number(count) * storage_size(dst) / 8
    if (bytes == 0) return
    call porter_locate(address(dst), dstdev, to, to_device)
    call porter_locate(address(src), srcdev, from, from_device)
    if (omp_target_memcpy(to, from, bytes, start, start, to_device, from_device) /= 0) &
      cudaMemcpyPeer = failure(cudaErrorInvalidValue)
  end function cudaMemcpyPeer

  integer function cudaMemcpyPeerAsync(dst, dstdev, src, srcdev, count, stream)
    class(*), dimension(..), target :: dst, src
    integer, intent(in) :: dstdev, srcdev
    class(*), intent(in) :: count
    class(*), intent(in), optional :: stream
    cudaMemcpyPeerAsync = cudaMemcpyPeer(dst, dstdev, src, srcdev, count)
  end function cudaMemcpyPeerAsync

  integer function cudaMemcpy2D(dst, dpitch, src, spitch, width, height, kdir)
    use omp_lib, only: omp_get_default_device, omp_target_memcpy_rect
    class(*), dimension(..), target :: dst, src
    class(*), intent(in) :: dpitch, spitch, width, height
    class(*), intent(in), optional :: kdir
    integer(c_size_t), parameter :: corner(2) = 0
    integer(c_size_t) :: rows, bytes
    integer(c_int) :: to_device, from_device
    type(c_ptr) :: to, from
    cudaMemcpy2D = cudaSuccess
    rows = whole_number(height)
    bytes = storage_size(dst) / 8
    if (rows == 0) return
    if (whole_number(width) == 0) return
    call porter_locate(address(dst), omp_get_default_device(), to, to_device)
    call porter_locate(address(src), omp_get_default_device(), from, from_device)
    if (omp_target_memcpy_rect(to, from, bytes, 2_c_int, [rows, whole_number(width)], corner, corner, &
      [rows, whole_number(dpitch)], [rows, whole_number(spitch)], to_device, from_device) /= 0) &
      cudaMemcpy2D = failure(cudaErrorInvalidValue)
  end function cudaMemcpy2D

  integer function cudaMemcpy2DAsync(dst, dpitch, src, spitch, width, height, kdir, stream)
    class(*), dimension(..), target :: dst, src
    class(*), intent(in) :: dpitch, spitch, width, height
    class(*), intent(in), optional :: kdir, stream
    cudaMemcpy2DAsync = cudaMemcpy2D(dst, dpitch, src, spitch, width, height)
  end function cudaMemcpy2DAsync

  ! Only the value crosses to the device. There, each copy doubles the part that is set.
  integer function cudaMemset(devptr, value, count)
    use omp_lib, only: omp_get_default_device, omp_get_initial_device, omp_target_memcpy
    class(*), dimension(..), target :: devptr
    class(*), intent(in), target :: value
    class(*), intent(in) :: count
    integer(c_size_t), parameter :: start = 0
    integer(c_size_t) :: bytes, done
    integer(c_int) :: device, status
    type(c_ptr) :: to
    cudaMemset = cudaSuccess
    bytes = whole_number(count) * storage_size(devptr) / 8
    if (bytes == 0) return
    call porter_locate(address(devptr), omp_get_default_device(), to, device)
    done = min(storage_size(value), storage_size(devptr)) / 8
    status = omp_target_memcpy(to, address(value), done, start, start, device, omp_get_initial_device())
    do while (done < bytes .and. status == 0)
      status = omp_target_memcpy(to, to, min(done, bytes - done), done, start, device, device)
      done = 2 * done
    end do
    if (status /= 0) cudaMemset = failure(cudaErrorInvalidValue)
  end function cudaMemset

  integer function cudaMemsetAsync(devptr, value, count, stream)
    class(*), dimension(..), target :: devptr
    class(*), intent(in) :: value, count
    class(*), intent(in), optional :: stream
    cudaMemsetAsync = cudaMemset(devptr, value, count)
  end function cudaMemsetAsync

  type(c_devptr) function c_devloc(x)
    use omp_lib, only: omp_get_default_device
    type(*), dimension(..), target :: x
    integer(c_int) :: device
    type(c_ptr) :: on_host
    on_host = address(x)
    call porter_locate(on_host, omp_get_default_device(), c_devloc%cptr, device)
    call porter_pair(on_host, c_devloc%cptr)
  end function c_devloc

  ! A Fortran pointer to device data holds the host's address of it, like every other device variable.
  type(c_ptr) function host_address_of(pointer)
    type(c_devptr), intent(in) :: pointer
    host_address_of = c_null_ptr
    call porter_pair(host_address_of, pointer%cptr)
    if (.not. c_associated(host_address_of)) error stop 'porter_cuda: this device address did not come from c_devloc'
  end function host_address_of

  ! Remembers the two addresses of a datum, or looks up the host's if that is null.
  subroutine porter_pair(on_host, on_device)
    type(c_ptr), intent(inout) :: on_host
    type(c_ptr), intent(in) :: on_device
    integer(c_intptr_t), allocatable, save :: hosts(:), devices(:)
    integer :: place
    !$omp critical (porter_addresses)
    if (.not. allocated(hosts)) allocate (hosts(0), devices(0))
    place = findloc(devices, transfer(on_device, 0_c_intptr_t), dim=1)
    if (.not. c_associated(on_host)) then
      if (place > 0) on_host = transfer(hosts(place), on_host)
    else if (place > 0) then
      hosts(place) = transfer(on_host, 0_c_intptr_t)
    else
      hosts = [hosts, transfer(on_host, 0_c_intptr_t)]
      devices = [devices, transfer(on_device, 0_c_intptr_t)]
    end if
    !$omp end critical (porter_addresses)
  end subroutine porter_pair

  ! Where data lives: on this device if it is mapped there, or else on the host.
  subroutine porter_locate(on_host, device, place, holder)
    use omp_lib, only: omp_get_initial_device, omp_get_mapped_ptr
    type(c_ptr), intent(in) :: on_host
    integer, intent(in) :: device
    type(c_ptr), intent(out) :: place
    integer(c_int), intent(out) :: holder
    !$omp taskwait
    holder = device
    place = omp_get_mapped_ptr(on_host, holder)
    if (c_associated(place) .and. .not. c_associated(place, on_host)) return
    holder = omp_get_initial_device()
    place = on_host
  end subroutine porter_locate
