! Written by porter trace: the recording code. Each file has a copy, so that the build needs no change.
module MODULE_NAME
  use, intrinsic :: iso_c_binding
  implicit none
  private
  REQUIRES
  public :: porter_trace_begin, porter_trace_finished, porter_trace_done, porter_trace_at, porter_trace_data
  public :: porter_trace_entered, porter_trace_leaves, porter_trace_word
  integer, parameter :: porter_trace_word = c_int64_t, word = c_int64_t
  integer, parameter :: start_record = 1, text_record = 2, passed_record = 3, watched_record = 4, data_record = 5
  integer, parameter :: done_record = 6, exit_record = 7, full_record = 8
  integer, parameter :: writes = 1, writes_device = 2, writes_host = 3, copies_in = 4, creates = 5, holds = 6
  integer, parameter :: releases = 7, deletes = 8, updates_device = 9, updates_host = 10
  integer, parameter :: most_ranges = 8192, most_entries = 1024
  integer(word), parameter :: low_bits = 2147483647_word, poison_byte = 123

  ! A number in memory. A complex one has two parts, and of a logical one only the lowest bit counts.
  type :: place
    integer(word) :: address = 0, code = 0, bytes = 1, parts = 1, mask = -1
  end type
  type, bind(c) :: summary
    integer(word) :: code, elements, address, zeros, not_finite, digest
    real(c_double) :: total, absolute, squares, weighted, least, greatest
  end type
  ! A variable of a data directive that has begun and not ended.
  type :: mapping
    type(place) :: first
    integer(word) :: elements, bytes
    integer :: site, action, variable
    logical :: is_dense, is_new, was_absent, is_settled
  end type

  ! These two are shared with the other files, and the first with the recording code for C.
  integer(word) :: opened, descriptor, room, fill, first_step, last_step, process
  common /porter_trace_state/ opened, descriptor, room, fill, first_step, last_step, process
  bind(c) :: /porter_trace_state/
  integer(word) :: ranges, range_start(most_ranges), range_end(most_ranges), references(most_ranges)
  common /porter_trace_ranges/ ranges, range_start, range_end, references

  integer(word), parameter :: numbers(SITE_COUNT) = SITE_NUMBERS
  integer(word), save :: steps(SITE_COUNT) = 0, costs(SITE_COUNT) = 0, cost = 0
  integer, save :: current = 0, depth = 0, device_answer = -1
  logical, save :: watching = .false.
  type(mapping), allocatable, save :: entries(:)
  !$omp threadprivate(cost, current, depth, watching, entries)

  interface
    integer(c_int) function c_creat(path, mode) bind(c, name='creat')
      import
      character(kind=c_char) :: path(*)
      integer(c_int), value :: mode
    end function
    integer(c_int) function c_mkdir(path, mode) bind(c, name='mkdir')
      import
      character(kind=c_char) :: path(*)
      integer(c_int), value :: mode
    end function
    integer(c_long) function c_write(file, words, bytes) bind(c, name='write')
      import
      integer(c_int), value :: file
      integer(c_int64_t) :: words(*)
      integer(c_long), value :: bytes
    end function
    integer(c_int) function c_getpid() bind(c, name='getpid')
      import
    end function
    integer(c_int) function c_atexit(handler) bind(c, name='atexit')
      import
      type(c_funptr), value :: handler
    end function
  end interface

contains

  subroutine put(record_kind, amount, body)
    !$ use omp_lib
    integer, intent(in) :: record_kind
    integer(word), intent(in) :: amount
    integer(word), intent(in), optional :: body(:)
    integer(word) :: words(16), thread
    integer(c_long) :: bytes
    if (room <= 0) return
    bytes = 16
    if (present(body)) then
      words(3:2 + size(body)) = body
      bytes = 16 + merge(amount, 8_word * size(body), record_kind == text_record)
    end if
    thread = 1
    !$ thread = 1 + omp_get_thread_num()
    words(1) = record_kind + 256 * thread
    if (current > 0) words(1) = words(1) + ishft(numbers(current), 32)
    words(2) = amount
    !$omp atomic
    room = room - bytes
    if (room <= 0) then
      words(1) = full_record
      bytes = 16
    end if
    if (c_write(int(descriptor, c_int), words, bytes) /= bytes) then
      room = 0
      call complain('the trace cannot be written, and ends here')
    end if
  end subroutine

  subroutine complain(message)
    character(*), intent(in) :: message
    character(len(message) + 24) :: line
    line = 'porter trace: ' // message // achar(10)
    if (c_write(2_c_int, transfer(line, [0_word]), int(len_trim(line), c_long)) < 0) continue
  end subroutine

  subroutine put_text(text)
    character(*), intent(in) :: text
    character(64) :: padded
    padded = text
    call put(text_record, int(len(text), word), transfer(padded, [0_word]))
  end subroutine

  subroutine at_exit() bind(c, name='MODULE_NAME_exit')
    if (process == c_getpid()) call put(exit_record, 0_word)
  end subroutine

  subroutine read_setting(name, text)
    character(*), intent(in) :: name
    character(*), intent(inout) :: text
    integer :: length
    call get_environment_variable(name, length=length)
    if (length > 0) call get_environment_variable(name, text)
  end subroutine

  ! Without Fortran's input and output, since a launch may run in the middle of the program's own.
  integer(word) function number_in(text)
    character(*), intent(in) :: text
    integer :: each
    number_in = 0
    do each = 1, min(verify(text // ' ', '0123456789') - 1, 18)
      number_in = 10 * number_in + (iachar(text(each:each)) - iachar('0'))
    end do
  end function

  subroutine read_settings()
    character(64) :: text
    text = '0'
    call read_setting('PORTER_TRACE_STEPS', text)
    first_step = number_in(text)
    last_step = number_in(text(index(text, '-') + 1:))
    if (text == 'all') then
      first_step = 1
      last_step = huge(last_step)
    else if (verify(text, '0123456789- ') > 0) then
      call complain('PORTER_TRACE_STEPS must be all, N or N-M')
    end if
    text = 'zero'
    call read_setting('PORTER_TRACE_FILL', text)
    fill = merge(poison_byte, 0_word, text == 'poison')
    if (text /= 'poison' .and. text /= 'zero') call complain('PORTER_TRACE_FILL must be zero or poison')
    text = '64'
    call read_setting('PORTER_TRACE_LIMIT', text)
    room = ishft(number_in(text), 20)
    if (room <= 0) call complain('PORTER_TRACE_LIMIT must be a number of MiB')
  end subroutine

  subroutine open_trace()
    character(4200) :: path
    character(24) :: rank_text
    integer :: each
    integer(c_int) :: ignored
    opened = 1
    call read_settings()
    rank_text = '0'
    call read_setting('SLURM_PROCID', rank_text)
    call read_setting('PALS_RANKID', rank_text)
    call read_setting('PMI_RANK', rank_text)
    call read_setting('PMIX_RANK', rank_text)
    call read_setting('OMPI_COMM_WORLD_RANK', rank_text)
    path = 'porter-trace'
    call read_setting('PORTER_TRACE', path)
    path = trim(path) // '/rank-' // trim(rank_text) // '.trace'
    do each = 2, len_trim(path)
      if (path(each:each) == '/') ignored = c_mkdir(path(:each - 1) // c_null_char, 511_c_int)
    end do
    descriptor = c_creat(trim(path) // c_null_char, 438_c_int)
    process = c_getpid()
    if (c_write(int(descriptor, c_int), [transfer('PORTERTR', 0_word), 1_word], 16_c_long) /= 16) then
      room = 0
      call complain(trim(path) // ' cannot be written')
    end if
    call put(start_record, fill)
    ignored = c_atexit(c_funloc(at_exit))
  end subroutine

  subroutine describe(site)
    integer, intent(in) :: site
    DESCRIPTIONS
  end subroutine

  ! It chooses the steps as porter_trace.h does.
  subroutine porter_trace_begin(site)
    integer, intent(in) :: site
    integer(word) :: step, odd_part, dense
    current = site
    cost = 0
    dense = merge(2, merge(4, 16, costs(site) > 2**24), costs(site) > 2**26)
    !$omp critical (porter_trace_lock)
    if (opened == 0) call open_trace()
    steps(site) = steps(site) + 1
    step = steps(site)
    if (step == 1) call describe(site)
    !$omp end critical (porter_trace_lock)
    odd_part = step
    do while (odd_part > dense .and. mod(odd_part, 2_word) == 0)
      odd_part = odd_part / 2
    end do
    watching = odd_part <= dense
    if (first_step > 0) watching = first_step <= step .and. step <= last_step
    watching = watching .and. room > 0
    call put(merge(watched_record, passed_record, watching), step)
  end subroutine

  logical function porter_trace_finished(site)
    integer, intent(in) :: site
    porter_trace_finished = watching .and. current == site
    if (porter_trace_finished) call wait_for_device()
  end function

  subroutine porter_trace_done(status)
    integer, intent(in) :: status
    if (.not. watching) return
    costs(current) = max(costs(current), cost)
    call put(done_record, int(status, word))
    watching = .false.
  end subroutine

  function porter_trace_at(x) result(found)
    class(*), intent(in), target :: x
    type(place) :: found
    select type (x)
    PLACES
    end select
  end function

  DEVICE_PROCEDURES

  VARIABLE_PROCEDURES

  SUMMARIES
end module
