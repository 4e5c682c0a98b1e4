  ! With no device, kernels run on the host, which then counts as one.
  integer function cudaGetDeviceCount(numdev)
    use omp_lib, only: omp_get_num_devices
    integer, intent(out) :: numdev
    numdev = max(omp_get_num_devices(), 1)
    cudaGetDeviceCount = cudaSuccess
  end function cudaGetDeviceCount

  integer function cudaGetDevice(devnum)
    use omp_lib, only: omp_get_default_device
    integer, intent(out) :: devnum
    devnum = max(omp_get_default_device(), 0)
    cudaGetDevice = cudaSuccess
  end function cudaGetDevice

  ! Libraries that are built on HIP have a current device of their own.
  integer function cudaSetDevice(devnum)
    use omp_lib, only: omp_get_num_devices, omp_set_default_device
    integer, intent(in) :: devnum
    abstract interface
      integer(c_int) function of_device(device) bind(c)
        import :: c_int
        integer(c_int), value :: device
      end function of_device
    end interface
    procedure(of_device), pointer :: set_device
    type(c_funptr) :: found
    cudaSetDevice = cudaSuccess
    if (devnum < 0 .or. devnum >= max(omp_get_num_devices(), 1)) then
      cudaSetDevice = failure(cudaErrorInvalidDevice)
      return
    end if
    call omp_set_default_device(devnum)
    found = hip_function('hipSetDevice', load=.false.)
    if (.not. c_associated(found)) return
    call c_f_procpointer(found, set_device)
    cudaSetDevice = failure(set_device(devnum))
  end function cudaSetDevice

  ! OpenMP copies between devices, but one device's kernels cannot reach another's data.
  integer function cudaDeviceCanAccessPeer(canAccessPeer, device, peerDevice)
    integer, intent(out) :: canAccessPeer
    integer, intent(in) :: device, peerDevice
    canAccessPeer = 0
    cudaDeviceCanAccessPeer = cudaSuccess
  end function cudaDeviceCanAccessPeer

  integer function cudaDeviceEnablePeerAccess(peerDevice, flags)
    integer, intent(in) :: peerDevice, flags
    cudaDeviceEnablePeerAccess = failure(cudaErrorInvalidDevice)
  end function cudaDeviceEnablePeerAccess

  integer function cudaDeviceDisablePeerAccess(peerDevice)
    integer, intent(in) :: peerDevice
    cudaDeviceDisablePeerAccess = failure(cudaErrorInvalidDevice)
  end function cudaDeviceDisablePeerAccess
