"""The findings that the C and the Fortran rule share."""

from porter.ir.findings import Rule, Severity

ROUTINE = Rule(
    "ACC201",
    "runtime-routine",
    Severity.AUTOMATIC,
    why="No OpenACC library is linked after the port. In C and C++ each routine, type and constant gets a namesake "
    "in porter_acc.h, written with OpenMP. In Fortran, calls become OpenMP's own calls and directives.",
    before="#include <openacc.h>\nvoid put(double *x, int n) { acc_copyin(x, n * sizeof *x); }",
    after='#include "porter_acc.h"\nvoid put(double *x, int n) { porter_acc_copyin(x, n * sizeof *x); }',
    example_file="example.c",
    gives_way=True,
)
INTERFACE = Rule(
    "ACC202",
    "runtime-interface",
    Severity.AUTOMATIC,
    why="OpenMP compilers need not have openacc.h, openacc_lib.h or the module openacc.",
    before="program main\n  use openacc\n  print *, acc_get_num_devices(acc_device_nvidia)\nend program",
    after="use omp_lib, only: omp_get_num_devices\nprint *, omp_get_num_devices()",
    example_file="example.f90",
)
DIFFERENT = Rule(
    "ACC203",
    "runtime-difference",
    Severity.REVIEW,
    why="OpenMP can do only part of what this routine does. The port builds, and the message says what differs.",
    before="#include <openacc.h>\nvoid unlink_cells(void **cells) { acc_detach(cells); }",
    by_hand="Check that the program does not depend on the difference.",
    example_file="example.c",
)
UNPORTABLE = Rule(
    "ACC204",
    "runtime-unportable",
    Severity.MANUAL,
    why="OpenMP has nothing like this routine, or like this way to call it.",
    before="#include <openacc.h>\nvoid *stream(void) { return acc_get_cuda_stream(1); }",
    by_hand="The message says what to use instead.",
    example_file="example.c",
)
