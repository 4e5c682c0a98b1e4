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
    cost = cost + sums%elements * merge(1, 1025, there) + 2**20
    call put(data_record, int(variable, word), transfer(sums, [0_word]))
  end subroutine
