module device_addresses_m
  integer, allocatable, device :: received(:)
end module
program device_addresses
  use device_addresses_m
  use iso_c_binding
  implicit none
  interface
    subroutine copy_bytes(to, from, bytes) bind(c, name='memmove')
      import :: c_size_t
      integer, device :: to(*), from(*)
      integer(c_size_t), value :: bytes
    end subroutine
  end interface
  type buffers
    integer, allocatable, device :: sent(:)
  end type
  type(buffers) :: halo
  integer, device :: a_d(6)
  integer :: a(6)
  allocate(halo%sent(4), received(4))
  halo%sent = 5
  a_d = 0
  call copy_bytes(received, halo%sent, 16_c_size_t)
  call copy_bytes(a_d(2), received, 16_c_size_t)
  a = a_d
  if (any(a /= [0, 5, 5, 5, 5, 0])) error stop 1
end program
