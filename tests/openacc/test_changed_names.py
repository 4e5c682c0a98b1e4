"""A name in a directive may stand for something else than it did in an earlier one."""

import pytest

from porter.ir.findings import Severity

SAME_TEST = """\
program p
integer :: a(6)
logical :: on
read *, on
!$acc data create(a)
!$acc enter data copyin(a) if(on)
{}
!$acc exit data copyout(a) if(on)
!$acc end data
end
"""
ACROSS_CALLS = """\
module m
integer :: a(6)
logical :: on = .true.
contains
subroutine enter(now)
logical :: now
!$acc enter data copyin(a) if(now)
end
subroutine leave(now)
logical :: now
!$acc exit data copyout(a) if(now)
end
subroutine toggle()
on = .not. on
end
subroutine invert(flag)
logical :: flag
flag = .not. flag
end
end
program p
use m
logical :: other
read *, on, other
call toggle()
!$acc data create(a)
call enter(on)
{}
!$acc end data
call toggle()
end
"""
SECTIONS = """\
program p
integer, allocatable :: a(:), b(:)
allocate(a(6), b(6))
!$acc enter data copyin(a(4:6))
!$acc data copy(a(1:3))
{}
!$acc parallel loop
do i = 4, 6
a(i) = i
end do
!$acc end data
end
"""


@pytest.mark.parametrize(
    ("program", "between", "lines"),
    [
        (SAME_TEST, "print *, on", []),
        (SAME_TEST, "on = .not. on", [8]),
        (SAME_TEST, "read *, on", [8]),
        (ACROSS_CALLS, "call leave(on)", []),
        (ACROSS_CALLS, "call leave(other)", [11]),
        (ACROSS_CALLS, "call toggle(); call leave(on)", [11]),
        (ACROSS_CALLS, "call invert(on); call leave(on)", [11]),
        (SECTIONS, "b = 0", []),
        (SECTIONS, "call move_alloc(b, a)", [7]),
    ],
)
def test_change_between_directives_is_reported(tree, program, between, lines):
    tree.write("p.f90", program.format(between))
    assert [each.line for each in tree.findings() if each.severity.reaches(Severity.REVIEW)] == lines
