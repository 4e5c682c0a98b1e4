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

  ! Finds the mapped range that overlaps some bytes, and adds to its references. Leaves -1 if there is none.
  subroutine count_range(low, high, change, left)
    integer(word), intent(inout) :: low, high
    integer(word), intent(in) :: change
    integer(word), intent(out) :: left
    integer(word) :: each
    left = -1
    !$omp critical (porter_trace_lock)
    do each = ranges, 1, -1
      if (range_start(each) < high .and. low < range_end(each)) exit
    end do
    if (each < 1 .and. change > 0 .and. ranges < most_ranges) then
      ranges = ranges + 1
      each = ranges
      range_start(each) = low
      range_end(each) = high
      references(each) = 0
    end if
    if (each >= 1) then
      references(each) = max(references(each) + change, 0_word)
      left = references(each)
      low = range_start(each)
      high = range_end(each)
      if (left == 0) then
        range_start(each) = range_start(ranges)
        range_end(each) = range_end(ranges)
        references(each) = references(ranges)
        ranges = ranges - 1
      end if
    end if
    !$omp end critical (porter_trace_lock)
  end subroutine

  ! One variable of a directive. A negative count of elements is that of an assumed-size array.
  subroutine porter_trace_data(action, variable, first, last, elements, may_have_gaps)
    integer, intent(in) :: action, variable
    type(place), intent(in) :: first, last
    integer(word), intent(in) :: elements
    logical, intent(in) :: may_have_gaps
    type(mapping) :: item
    integer(word) :: stride
    stride = first%bytes * first%parts
    item = mapping(first, elements, last%address - first%address + stride, current, action, variable, .false., .false., .false., .false.)
    item%is_dense = item%bytes == elements * stride
    if (may_have_gaps .and. elements > 1) stride = (last%address - first%address) / (elements - 1)
    select case (action)
    case (writes, writes_device, writes_host)
      call record_written(item, stride, item%is_dense .or. may_have_gaps .or. elements < 0)
    case (copies_in, creates, holds)
      if (item%bytes > 0) call enter(item)
    case (releases, deletes)
      call leave(item)
    case default
      if (item%is_dense) call record(action, variable, first, elements, stride)
    end select
  end subroutine

  subroutine record_written(item, stride, is_regular)
    type(mapping), intent(in) :: item
    integer(word), intent(in) :: stride
    logical, intent(in) :: is_regular
    type(place) :: first
    integer(word) :: low, high, left, skipped, elements
    first = item%first
    elements = item%elements
    if (is_regular .and. stride > 0) then
      low = first%address
      high = low + item%bytes
      call count_range(low, high, 0_word, left)
      if (left > 0) then
        if (elements < 0) elements = huge(elements)
        skipped = max((low - first%address + stride - 1) / stride, 0_word)
        elements = min(elements, (high - first%address - first%bytes) / stride + 1) - skipped
        first%address = first%address + skipped * stride
      end if
    end if
    if (item%action == writes_device) then
      if (has_device() .neqv. on_device(first%address)) return
    end if
    if (.not. is_regular .or. stride <= 0 .or. elements <= 0) first%code = 0
    call record(item%action, item%variable, first, elements, stride)
  end subroutine

  subroutine enter(item)
    type(mapping), intent(inout) :: item
    integer(c_int8_t), pointer, contiguous :: x(:)
    integer(word) :: low, high, left
    if (.not. allocated(entries)) allocate(entries(most_entries))
    if (depth == most_entries) return
    low = item%first%address
    high = low + item%bytes
    call count_range(low, high, 1_word, left)
    item%is_new = left == 1 .and. item%is_dense .and. item%first%code > 0
    if (item%is_new) item%was_absent = has_device()
    if (item%was_absent) item%was_absent = .not. on_device(low)
    if (item%was_absent) item%was_absent = .not. on_device(high - 1)
    if (item%was_absent .and. item%action == holds) then
      call c_f_pointer(pointer_to(low), x, [item%bytes])
      call hold(x, item%bytes)
    end if
    depth = depth + 1
    entries(depth) = item
  end subroutine

  ! After a directive that maps: fills what is fresh, and records what the first region will find there.
  subroutine porter_trace_entered(is_structured)
    logical, intent(in) :: is_structured
    integer(c_int8_t), pointer, contiguous :: x(:)
    type(mapping) :: item
    integer :: each
    do each = depth, 1, -1
      item = entries(each)
      if (item%is_settled) exit
      entries(each)%is_settled = .true.
      if (.not. is_structured) depth = each - 1
      if (item%was_absent .and. item%action /= copies_in) then
        call wait_for_device()
        call c_f_pointer(pointer_to(item%first%address), x, [item%bytes])
        if (on_device(item%first%address)) call fill_on_device(x, item%bytes, fill)
      end if
      if (item%is_new .and. watching) then
        call wait_for_device()
        call record(item%action, item%variable, item%first, item%elements, item%bytes / item%elements)
      end if
    end do
    call porter_trace_done(0)
  end subroutine

  ! Records the copy on the host, if the device has let go of its own.
  subroutine leave(item)
    type(mapping), intent(in) :: item
    integer(c_int8_t), pointer, contiguous :: x(:)
    integer(word) :: low, high, left
    low = item%first%address
    high = low + item%bytes
    call count_range(low, high, merge(-low_bits, -1_word, item%action == deletes), left)
    if (item%action == holds) then
      if (.not. item%was_absent) return
      call wait_for_device()
      call c_f_pointer(pointer_to(item%first%address), x, [item%bytes])
      call bring_back(x, item%bytes)
    else if (left == 0 .and. watching .and. item%is_dense) then
      call wait_for_device()
      if (on_device(item%first%address)) return
      call record(updates_host, item%variable, item%first, item%elements, item%bytes / item%elements)
    end if
  end subroutine

  ! At the end of the construct that began at a site. Its variables may have other values by now.
  subroutine porter_trace_leaves(site)
    integer, intent(in) :: site
    do while (depth > 0)
      if (entries(depth)%site /= site) exit
      call leave(entries(depth))
      depth = depth - 1
    end do
  end subroutine

  subroutine record(action, variable, first, elements, stride)
    integer, intent(in) :: action, variable
    type(place), intent(in) :: first
    integer(word), intent(in) :: elements, stride
    type(summary) :: sums
    integer(word) :: values, gap, span
    logical :: there
    POINTERS
    sums = summary(first%code, 0, first%address, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    values = elements
    gap = stride / first%bytes
    if (gap == first%parts) then
      values = elements * first%parts
      gap = 1
    end if
    span = (values - 1) * gap + 1
    there = .false.
    if (sums%code > 0 .and. action /= writes_host .and. action /= updates_host) then
      there = on_device(first%address)
      if (there .neqv. on_device(first%address + span * first%bytes - 1)) sums%code = 0
    end if
    select case (sums%code)
    CASES
    case default
      sums%code = 0
    end select
    cost = cost + sums%elements + 2**20
    call put(data_record, int(variable, word), transfer(sums, [0_word]))
  end subroutine

  SUMMARIES
end module
