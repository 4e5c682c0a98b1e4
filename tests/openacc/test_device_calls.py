"""A call from device code gets a finding exactly where its port does not link."""

import pytest

from tests.openmp import run_openmp

C_MAIN = """\
{}
int main(void) {{
  double x = 1;
#pragma acc serial copy(x)
  x = twice(x);
  return x != 2;
}}
"""
PROTOTYPE = "double twice(double x);\n"
C_TWICE = "double twice(double x) { return 2 * x; }\n"
ROUTINE = "#pragma acc routine seq\n"
C_OWN_REGION = "void other(double *a) {\n#pragma acc serial copy(a[0:1])\n  a[0] = twice(a[0]);\n}\n"
C_RELAY = "double sum(double, double);\n" + ROUTINE + "double twice(double x) { return sum(x, x); }\n"
C_SUM = "double sum(double x, double y) { return x + y; }\n"
FORTRAN_MAIN = "program p\n{}\nx = 1\n!$acc serial copy(x)\ncall Twice(x)\n!$acc end serial\nif (x /= 2) stop 1\nend\n"
FORTRAN_TWICE = "subroutine twice(x)\n{}\nx = 2 * x\nend subroutine\n"
MODULE = "module m\ncontains\n{}end module\n"
FORTRAN_RELAY = "subroutine twice(x)\n!$acc routine seq\ncall add(x, x + 0)\nend subroutine\n"
FORTRAN_ADD = "subroutine add(x, y)\nx = x + y\nend subroutine\n"
DECLARED_ADD = FORTRAN_ADD.replace("\n", "\n!$omp declare target\n", 1)
DECLARED_TWICE = f"#pragma omp declare target\n{C_TWICE}#pragma omp end declare target\n"


def port(tree, files):
    for name, text in files.items():
        tree.write(name, text)
    found = [(each.path, each.line) for each in tree.port() if each.rule == "ACC122"]
    return found, [tree.root / name for name in files if not name.endswith(".h")]


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"a.c": C_TWICE, "m.c": C_MAIN.format(PROTOTYPE)}, ("m.c", 6)),
        ({"a.c": C_RELAY, "b.c": C_SUM, "m.c": C_MAIN.format(PROTOTYPE)}, ("a.c", 3)),
        ({"a.f90": FORTRAN_TWICE.format(""), "m.f90": FORTRAN_MAIN.format("")}, ("m.f90", 5)),
        ({"a.f90": MODULE.format(FORTRAN_TWICE.format("")), "m.f90": FORTRAN_MAIN.format("use m")}, ("m.f90", 5)),
        ({"a.f90": FORTRAN_RELAY, "b.f90": FORTRAN_ADD, "m.f90": FORTRAN_MAIN.format("")}, ("a.f90", 3)),
        ({"a.c": C_TWICE + C_SUM + "#pragma omp declare target(sum)\n", "m.c": C_MAIN.format(PROTOTYPE)}, ("m.c", 6)),
        ({"a.f90": FORTRAN_TWICE.format("") + DECLARED_ADD, "m.f90": FORTRAN_MAIN.format("")}, ("m.f90", 5)),
    ],
)
def test_call_that_does_not_link_is_reported(tree, files, place):
    found, sources = port(tree, files)
    assert found == [place]
    with pytest.raises(AssertionError, match="undefined"):
        run_openmp(*sources)


@pytest.mark.parametrize(
    "files",
    [
        {"a.c": ROUTINE + C_TWICE, "m.c": C_MAIN.format(PROTOTYPE)},
        {"a.c": C_TWICE + C_OWN_REGION, "m.c": C_MAIN.format(PROTOTYPE)},
        {"a.h": "static " + C_TWICE, "m.c": C_MAIN.format('#include "a.h"')},
        {"a.c": C_TWICE + "#pragma omp declare target(twice)\n", "m.c": C_MAIN.format(PROTOTYPE)},
        {"a.f90": FORTRAN_TWICE.format("!$acc routine seq"), "m.f90": FORTRAN_MAIN.format("")},
        {"a.c": DECLARED_TWICE, "m.c": C_MAIN.format(PROTOTYPE)},
        {"a.f90": FORTRAN_TWICE.format("!$omp declare target"), "m.f90": FORTRAN_MAIN.format("")},
        {"m.f90": MODULE.format(FORTRAN_TWICE.format("")) + FORTRAN_MAIN.format("use m")},
    ],
)
def test_call_that_links_is_not(tree, files):
    found, sources = port(tree, files)
    assert found == []
    run_openmp(*sources)
