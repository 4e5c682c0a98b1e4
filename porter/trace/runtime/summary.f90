  ! The same sums as in porter_trace.h.
  subroutine SUMMARY_NAME(x, span, gap, values, mask, sums)
    integer(word), value :: span, gap, values, mask
    VALUE_TYPE :: x(0:span - 1)
    type(summary), intent(inout) :: sums
    integer(word) :: each, hash, whole, zeros, not_finite, digest
    real(c_double) :: v, total, absolute, squares, weighted, least, greatest
    zeros = 0
    not_finite = 0
    digest = 0
    total = 0
    absolute = 0
    squares = 0
    weighted = 0
    least = 1e300_c_double
    greatest = -least
    DEVICE_ACC parallel loop present(x) private(hash, whole, v) REDUCTIONS
    DEVICE_OMP target teams distribute parallel do map(alloc: x) private(hash, whole, v) REDUCTIONS
    do each = 0, values - 1
      hash = iand(iand(each + 1, low_bits) * 1327217885_word, low_bits)
      hash = iand(ieor(hash, ishft(hash, -15)) * 739982445_word, low_bits)
      REAL v = x(each * gap)
      REAL if (v == POISON) v = 0
      INTEGER whole = x(each * gap)
      INTEGER if (whole == POISON) whole = 0
      INTEGER whole = iand(whole, mask)
      INTEGER digest = digest + (iand(iand(whole, low_bits) * ior(hash, 1_word), low_bits) + ishft(whole, -62) + iand(iand(ishft(whole, -31), low_bits) * ior(hash / 2, 1_word), low_bits))
      INTEGER v = real(whole, c_double)
      if (abs(v) < 1e140_c_double) then
        if (v == 0) zeros = zeros + 1
        total = total + v
        absolute = absolute + abs(v)
        squares = squares + v * v
        weighted = weighted + v * (real(int(hash, c_int), c_double) / 1073741824 - 1)
        least = min(least, v)
        greatest = max(greatest, v)
      else
        not_finite = not_finite + 1
      end if
    end do
    sums = summary(sums%code, values, sums%address, zeros, not_finite, digest, total, absolute, squares, weighted, least, greatest)
  end subroutine
