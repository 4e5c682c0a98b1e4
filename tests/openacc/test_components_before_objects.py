"""A component that comes to the device while its object is not there, or is there with other values."""

import pytest

from tests.openacc.test_builds import left
from tests.openmp import run_openmp

MODEL = """
    module models
      type model
        integer :: time = 0
        integer, allocatable :: u(:), log(:)
      end type
    contains
      subroutine enter(this)
        class(model) :: this
        !$acc enter data copyin(this%u)
      end subroutine
    end module
    program p
      use models
      type(model){storage} :: m
      logical :: on
      integer :: i
      on = command_argument_count() > 0
      m = model(1, [1, 2], [0])
      {before}
      {around}
      !$acc parallel loop {clauses}
      do i = 1, 2
        m%u(i) = m%u(i) + 10
      end do
      {behind}
      {after}
      print *, m%time, m%u
    end
"""
WHOLE_OBJECT = "!$acc data copy(m, m%u)\n!$acc serial\nm%u(1) = m%u(1) + m%time\n!$acc end serial\n!$acc end data"
ON_LAUNCH = {"around": "", "clauses": "copy(m%u)", "behind": ""}
IN_REGION = {"around": "!$acc data copy(m%u)", "clauses": "", "behind": "!$acc end data"}
ENTERS, LEAVES = "!$acc enter data copyin(m)", "!$acc exit data delete(m)"


def printed(tree, **parts):
    source = tree.write("main.f90", MODEL.format(**parts))
    assert left(tree.port()) == []
    return run_openmp(source).split()


@pytest.mark.parametrize("storage", ["", ", allocatable"])
@pytest.mark.parametrize("component", [ON_LAUNCH, IN_REGION])
@pytest.mark.parametrize(("before", "after"), [("", WHOLE_OBJECT), (WHOLE_OBJECT, "")])
def test_component_is_mapped_alone_and_its_object_at_other_times(tree, storage, component, before, after):
    assert printed(tree, storage=storage, before=before, after=after, **component) == ["1", "12", "12"]


@pytest.mark.parametrize("component", [ON_LAUNCH, IN_REGION])
@pytest.mark.parametrize("guarded", ["{} if(on)", "if (on) then\n{}\nend if"])
def test_entry_of_its_object_is_skipped(tree, component, guarded):
    after = f"{guarded.format(LEAVES)}\n{WHOLE_OBJECT}"
    source = tree.write("main.f90", MODEL.format(storage="", before=guarded.format(ENTERS), after=after, **component))
    tree.port()
    assert run_openmp(source).split() == ["1", "12", "12"]


def test_component_of_a_polymorphic_dummy_leaves_the_devices_object_alone(tree):
    before = ENTERS + "\nm%time = 5\ncall enter(m)"
    after = "!$acc exit data copyout(m%u)\n!$acc exit data copyout(m)"
    parts = {"storage": "", "around": "", "clauses": "", "behind": ""}
    assert printed(tree, before=before, after=after, **parts) == ["1", "11", "12"]
