"""Buffers that go to MPI while the kernel that fills them may still run."""

from collections.abc import Iterator

from porter.frontends.c.syntax.names import Names
from porter.frontends.c.syntax.nodes import Entity, Expression, Op, Statement
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.ir.source import words_in
from porter.project.c_names import names_in
from porter.vendors.project import Project

_SENDS = "Send Isend Ssend Issend Bsend Rsend Sendrecv Bcast Ibcast Reduce Ireduce Allreduce Iallreduce Gather Gatherv"
_SENDS += " Allgather Allgatherv Scatter Scatterv Alltoall Alltoallv Ialltoall Ialltoallv Put"
TRIGGERS = {f"MPI_{name}" for name in _SENDS.split()}

UNFINISHED_KERNEL = Rule(
    "MEAN778",
    "mpi-before-kernel-ends",
    Severity.REVIEW,
    why="MPI knows nothing of streams. A library that copies through CUDA's default stream happens to wait for the "
    "kernel. On AMD machines the network card reads the GPU's memory directly, and does not.",
    before="__global__ void pack(double *edge);\nvoid send(double *edge) {\n  pack<<<1, 64>>>(edge);\n"
    "  MPI_Send(edge, 64, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);\n}",
    by_hand="Synchronise the kernel's stream before the MPI call.",
)

_BLOCKING = ("Memcpy", "Memcpy2D", "Memcpy3D", "MemcpyFromSymbol", "Free", "Synchronize", "Query")


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    syntax = syntax_of(unit)
    for site in unit.uses(TRIGGERS) if unit.launches else ():
        name, function = syntax.name_at(site), syntax.function_at(site.start)
        if not (name and name.call and name.call.arguments and function):
            continue
        arguments = name.call.arguments
        buffer = _buffer(arguments[1] if arguments[0].text == "MPI_IN_PLACE" and arguments[1:] else arguments[0])
        calls = (each for each in function.walk() if isinstance(each, Expression) and _is_an_action(each))
        for earlier in sorted((each for each in calls if each.end <= site.start), key=lambda each: -each.end):
            if earlier.chevrons and _may_write(earlier, buffer, names_in(unit, project)):
                message = f"{earlier.name} may still be writing {buffer}: synchronise before {site.name}"
                yield UNFINISHED_KERNEL.at(unit, site.start, message, subject=site.name)
                break
            if not earlier.chevrons and _may_wait(earlier, names_in(unit, project)):
                break


def _is_an_action(expression: Expression) -> bool:
    """A call, or a macro that is a statement by itself."""
    return expression.kind is Op.CALL or (expression.kind is Op.NAME and isinstance(expression.parent, Statement))


def _buffer(argument: Expression) -> str:
    """The pointer that an argument is made from: `a` of `&a[i]` and of `a + i`."""
    argument = argument.uncast
    if argument.kind is Op.PREFIX and argument.operator == "&" and argument.operands[0].bare.kind is Op.INDEX:
        return _buffer(argument.operands[0].bare.operands[0])
    if argument.kind is Op.BINARY and argument.operator == "+":
        return _buffer(argument.operands[0])
    return argument.text


def _may_write(launch: Expression, buffer: str, names: Names) -> bool:
    kernels = [each for each in names.meanings(launch.operands[0]) if each.kind is Entity.FUNCTION]
    for position, argument in enumerate(launch.arguments):
        parameters = [each.parameters[position] for each in kernels if position < len(each.parameters)]
        if _buffer(argument) == buffer and not any("const" in each.specifiers for each in parameters):
            return True
    return False


def _may_wait(call: Expression, names: Names) -> bool:
    """Any function of the project's may."""
    callee = call.operands[0] if call.kind is Op.CALL else call
    words = words_in(names.expanded(call.text))
    return callee.kind is not Op.NAME or bool(names.meanings(callee)) or any(each.endswith(_BLOCKING) for each in words)
