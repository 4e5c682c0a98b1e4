"""An OpenACC program that runs on the CPU, against its port on a device with a memory of its own."""

import pytest

from porter.trace.compare.results import Cause
from tests.trace.tracing import Program, compare, compared_names, sample


class Case:
    def __init__(self, folder, name):
        self.original = sample(folder, name)
        self.port = self.original.ported()
        self.reference = self.original.traced().built().run()

    def first_after(self, old, new):
        return compare(self.reference, self.port.changed(old, new).traced().offloaded().run()).first


@pytest.fixture(scope="module")
def in_c(tmp_path_factory):
    return Case(tmp_path_factory.mktemp("c"), "shapes.c")


@pytest.fixture(scope="module")
def in_fortran(tmp_path_factory):
    return Case(tmp_path_factory.mktemp("fortran"), "shapes.f90")


def test_a_right_c_port_agrees_under_both_fills(in_c):
    copy = in_c.port.traced().offloaded()
    for fill in ("zero", "poison"):
        comparison = compare(in_c.reference, copy.run(PORTER_TRACE_FILL=fill))
        assert comparison.first is None
    fields = {"particles.x", "particles.cell", "particles.weight", "blocks[*].u#2"}
    assert compared_names(comparison) >= {"old", "order", "table", "rows", "g->u", "line", "residual", *fields}
    assert copy.result.stdout.endswith("1 21 1.25 9 7 1350\n")


def test_a_right_fortran_port_agrees_under_both_fills(in_fortran):
    copy = in_fortran.port.traced().offloaded()
    for fill in ("zero", "poison"):
        comparison = compare(in_fortran.reference, copy.run(PORTER_TRACE_FILL=fill))
        assert comparison.first is None
    names = {"old", "a", "extra", "wave", "mask", "particles%x", "particles%cell", "g%u", "blocks[*]%u#2", "total"}
    assert compared_names(comparison) >= names


@pytest.mark.parametrize(
    ("old", "new", "variable"),
    [
        ("0.75 * next[i]", "0.75 * next[i - 1]", "old"),
        ("(7 * i) % N", "(7 * i + 7) % N", "order"),  # the same values in other places
        ("i / 10", "i / 11", "particles.cell"),
        ("j + 1.5 * i", "3 - j + 1.5 * i", "rows"),
        ("3.5 * i", "3.5000001 * i", "line"),
    ],
)
def test_a_fault_in_c_is_found_in_its_variable(in_c, old, new, variable):
    first = in_c.first_after(old, new)
    assert (first.cause, first.variable, first.reference.step) == (Cause.VALUES, variable, 1)


def test_a_fault_in_a_branch_of_a_split_region_is_found_at_its_step(in_fortran):
    first = in_fortran.first_after("0.75_wp", "0.76_wp")
    assert (first.variable, first.reference.step) == ("old", 2)
    assert first.reference.site.line == in_fortran.original.line_of("!$acc kernels")
    assert 0 < in_fortran.port.line_of("0.75_wp") - first.port.site.line <= 2


def test_a_dropped_copy_to_the_device_is_named_beside_the_first_region_that_needs_it(in_c):
    first = in_c.first_after("map(tofrom: old[0:N])", "map(from: old[0:N])")
    assert first.reference.site.line == in_c.original.line_of("#pragma acc kernels")
    assert any("does not copy old to the device" in hint for hint in first.hints)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("#pragma omp target update from(old[0:N])", "", Cause.TRANSFER),
        ("map(tofrom: old[0:N])", "map(to: old[0:N])", Cause.VALUES),
    ],
)
def test_a_dropped_copy_to_the_host_is_found(in_c, old, new, cause):
    first = in_c.first_after(old, new)
    assert (first.cause, first.variable) == (cause, "old")


def test_a_crash_is_traced_to_its_region(in_c):
    first = in_c.first_after("order[i] =", "((int *)0)[i] = order[i] =")
    assert (first.cause, first.site.line) == (Cause.STOPPED, in_c.port.line_of("order[i] =") - 1)


def test_members_templates_and_complex_numbers(tmp_path):
    program = sample(tmp_path, "members.cpp")
    comparison = compare(
        program.traced().built("-fopenmp", "-Wall", "-Werror").run(), program.traced().offloaded().run()
    )
    assert comparison.first is None
    assert {each.variable: each.found.elements for each in comparison.observations} == {"values": 100, "wave": 128}


WHOLE_STRUCTS = """
typedef struct { float x, y; } point;
struct cell { point centre; unsigned flag : 1; double mass; };
int main(void) {
  static struct cell cells[10];
  register double total = 0;
#pragma acc parallel loop reduction(+:total)
  for (int i = 0; i < 10; i++) {
    struct cell made = {{i, 2}, 1, 0.5};
    cells[i] = made;
    total += i;
  }
}
"""


def test_a_struct_that_is_written_whole_is_recorded_by_its_fields(tmp_path):
    copy = Program(tmp_path, {"main.c": WHOLE_STRUCTS}).traced().built()
    assert compared_names(compare(copy.run(), copy.run())) == {"cells.centre.x", "cells.centre.y", "cells.mass"}
    assert "cells, total is not all recorded" in copy.gaps[0].message


READS_FRESH_MEMORY = """
int main(void) {
  static double a[50], b[50];
#pragma omp target data map(alloc: a) map(from: b)
  {
#pragma omp target teams distribute parallel for
    for (int i = 1; i < 50; i++) a[i] = i;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 50; i++) b[i] = 2 * a[i];
  }
}
"""


def test_another_fill_shows_a_read_of_memory_that_nothing_wrote(tmp_path):
    copy = Program(tmp_path, {"main.c": READS_FRESH_MEMORY}).traced().offloaded()
    first = compare(copy.run(), copy.run(PORTER_TRACE_FILL="poison")).first
    assert (first.variable, first.site.line) == ("b", 8)
    assert any("nothing has written" in hint for hint in first.hints)


FIXED_FORM = """\
      PROGRAM MAIN
      REAL*8 A(100), S
      S = 0
C$ACC DATA COPYOUT(A)
C$ACC PARALLEL LOOP REDUCTION(+:S)
      DO 10 I = 1, 100
         A(I) = I / 3D0
         S = S + A(I)
   10 CONTINUE
C$ACC END DATA
      CALL HALVE(A)
      END
"""
CALLED_FROM_FORTRAN = """
void halve_(double *a) {
#pragma acc parallel loop copy(a[0:100])
  for (int i = 0; i < 100; i++) a[i] /= 2;
}
"""


def test_fixed_form_with_crlf_and_c_write_one_trace(tmp_path):
    program = Program(tmp_path, {"main.f": FIXED_FORM.replace("\n", "\r\n"), "halve.c": CALLED_FROM_FORTRAN})
    as_openacc = program.traced().built("-fopenacc")
    comparison = compare(program.traced().built().run(), as_openacc.run())
    assert comparison.first is None
    places = {(each.port.site.path, each.variable) for each in comparison.observations}
    assert places == {("main.f", "a"), ("main.f", "s"), ("halve.c", "a")}


BOTH_MODELS = """
int main(int count, char **arguments) {
  static float a[40];
  if (count)
#ifdef _OPENACC
#pragma acc parallel loop copy(a)
#else
#pragma omp target teams distribute parallel for map(a)
#endif
    for (int i = 0; i < 40; i++) a[i] = i;
  else
    return 1;
#pragma omp parallel for
#pragma acc parallel loop
  for (int i = 0; i < 40; i++) a[i] += 1;
}
"""


def test_directives_for_different_builds_are_traced_in_each(tmp_path):
    program = Program(tmp_path, {"main.c": BOTH_MODELS})
    runs = [program.traced().built(flag).run() for flag in ("-fopenacc", "-fopenmp")]
    comparison = compare(*runs)
    assert (comparison.first, comparison.launches) == (None, 2)


def test_what_cannot_be_traced_is_named(tmp_path):
    source = """
        pure subroutine clear(a)
          real, intent(out) :: a(9)
          !$acc kernels
          a = 0
          !$acc end kernels
        end
        """
    copy = Program(tmp_path, {"clear.f90": source}).traced()
    assert [(gap.line, gap.message) for gap in copy.gaps] == [
        (4, "this acc kernels region is not traced: its procedure is pure")
    ]
