"""Instruments the launches, library calls, copies and allocations of CUDA and HIP.

A call becomes `(PORTER_TRACE_CALL(...), (PORTER_TRACE_RESULT, call))`, and each argument passes through a function
that notes it. So the call stays an expression, and nothing is evaluated twice.
"""

import re
from collections.abc import Iterator

from porter.frontends.c.device_code import device_function_at
from porter.frontends.c.syntax.nodes import Declared, Entity, Expression, Node, Op
from porter.frontends.c.syntax.tree import root_of, syntax_of, unit_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit
from porter.ir.source import Source, Span, readable
from porter.project.c_names import names_in
from porter.trace.instrument.c_allocations import wrapped
from porter.trace.instrument.c_files import site_macro
from porter.trace.instrument.gpu_calls import ALLOCATORS, COPIES, SCRATCH, Callee, callees_in, macro_bodies
from porter.trace.instrument.probes import Probes
from porter.trace.sites import Kind, Role, Site, Variable, mark_of
from porter.vendors.project import Project

# As in porter_trace_gpu.h.
_SIZE, _PITCH, _HEIGHT, _SOURCE, _HOST_SCALAR = -1, -2, -3, -4, 1 << 16
_LAUNCH_CONFIGURATION = 4  # arguments of hipLaunchKernelGGL between the kernel and its own


class LaunchProbes:
    def __init__(self, unit: CUnit, project: Project, probes: Probes) -> None:
        self._unit = unit
        self._project = project
        self._probes = probes
        self._syntax = syntax_of(unit)

    def instrument(self) -> None:
        unit = self._unit
        for chevrons in re.finditer(r"<\s*<\s*<(?![<=])", unit.code) if "<" in unit.text else ():
            launch = self._syntax.expression_at(chevrons.start())
            if device_function_at(unit, chevrons.start()):
                continue
            if launch and launch.chevrons:
                self._launch(launch, launch.operands[0], launch.arguments)
            elif not unit.code[: chevrons.start()].rstrip().endswith("operator"):
                self._probes.leave_out(chevrons.start(), "this launch is not traced: porter cannot read it")
        callees = callees_in(unit, self._project)
        for site in unit.sites(callees):
            name = self._syntax.name_at(site)
            is_plain = name and name.kind is Op.NAME and not device_function_at(unit, site.start)
            if name and is_plain and name.call:
                self._call(name.call, callees[site.name])

    def _call(self, call: Expression, callee: Callee) -> None:
        arguments = call.arguments
        if callee.is_library:
            self._library_call(call, callee.name)
        elif callee.name in ALLOCATORS:
            self._allocation(call, callee.name)
        elif callee.name in COPIES:
            self._copy(call, callee.name)
        elif callee.name == "LaunchKernelGGL":
            self._macro_launch(call)
        elif callee.name.startswith("Stream"):
            change = 1 if "Begin" in callee.name else -1
            self._probes.edits += wrapped(call.span, f"(PORTER_TRACE_CAPTURES({change}), ")
        elif arguments:
            kernel = arguments[1 if "KernelEx" in callee.name and len(arguments) > 1 else 0].uncast
            self._enclose(call, "blind_launch", self._site(call, Kind.KERNEL, self._kernel_name(kernel), [], kernel))

    def _launch(
        self, call: Expression, kernel: Expression, arguments: list[Expression], has_result: bool = False
    ) -> None:
        noted = [] if self._is_in_macro(call) else self._notable(arguments)
        is_blind = self._is_in_macro(call) or any(map(self._is_list_macro, arguments))
        site = self._site(
            call, Kind.KERNEL, self._kernel_name(kernel), [Variable(self._name(each)) for each in noted], kernel
        )
        self._enclose(call, "blind_launch" if is_blind else "launch", site, has_result)
        for index, argument in enumerate(noted):
            self._note(argument, index)

    def _macro_launch(self, call: Expression) -> None:
        """hipLaunchKernelGGL is a statement, so it is written with chevrons, as its definition has it."""
        kernel, *rest = call.arguments or [call]
        if len(rest) < _LAUNCH_CONFIGURATION:
            self._probes.leave_out(call.start, "this launch is not traced: a macro hides its configuration")
            return
        stream, arguments = rest[_LAUNCH_CONFIGURATION - 1], rest[_LAUNCH_CONFIGURATION:]
        gaps = [
            (Span(call.start, kernel.start), ""),
            (Span(kernel.end, rest[0].start), "<<<"),
            (Span(stream.end, arguments[0].start if arguments else call.end - 1), ">>>("),
        ]
        line_end = "\\\n" if self._is_in_macro(call) else "\n"
        for span, text in gaps:
            self._probes.edits.append(Edit(*span, text + line_end * self._unit.text.count("\n", *span)))
        self._launch(call, kernel, arguments)

    def _library_call(self, call: Expression, name: str) -> None:
        is_in_macro = self._is_in_macro(call)
        noted = [] if is_in_macro else [each for each in self._notable(call.arguments) if not SCRATCH.search(each.text)]
        # The generic interfaces take descriptors, which hide their data.
        is_blind = is_in_macro or bool(re.match(r"sparse(?:Sp|SDDMM|Dense|Sparse)", name))
        site = self._site(call, Kind.LIBRARY, call.name, [Variable(self._name(each)) for each in noted])
        self._enclose(
            call, "blind_launch" if is_blind else "launch", site._replace(marks=(mark_of(name), *site.marks[1:]))
        )
        for index, argument in enumerate(noted):
            is_result = argument is call.arguments[-1] and argument.bare.operator == "&"
            self._note(argument, index + _HOST_SCALAR if is_result else index)

    def _copy(self, call: Expression, name: str) -> None:
        arguments = call.arguments
        if len(arguments) < 3 or any(map(self._is_list_macro, arguments)):
            return
        target, source, size = arguments[:3]
        is_out = "FromSymbol" in name or any("DeviceToHost" in each.text for each in arguments[3:])
        # A symbol has no address on the host, so the source is summarised in its place.
        summarised = source if "ToSymbol" in name else target
        is_unset = summarised.uncast.operator == "&" or source.uncast.operator == "&"
        role = Role.COPIES_OUT if is_out else Role.COPIES_IN_UNSET if is_unset else Role.COPIES_IN
        site = self._site(call, Kind.TRANSFER, call.name, [Variable(self._name(target), role)])
        self._enclose(call, "transfer", site)
        self._note(summarised, 0)
        self._note(size, _SIZE)
        if "Symbol" not in name:
            self._note(source, _SOURCE)

    def _allocation(self, call: Expression, name: str) -> None:
        arguments = call.arguments
        if self._unit.suffix == ".c" and name in ("Malloc", "MallocManaged") and len(arguments) > 1:
            self._allocation_in_c(call)
            return
        is_pitched = name == "MallocPitch"
        if len(arguments) < (4 if is_pitched else 2):
            return
        sizes = [each for each in arguments[2 if is_pitched else 1].walk() if _is_sizeof(each)]
        measured = sizes[0].text.removeprefix("sizeof").strip() if len(sizes) == 1 else ""
        element = f", PORTER_TRACE_ELEMENT{measured}" if measured.startswith("(") else ""
        kind = "host_allocation" if "Host" in name else "allocation"
        label = (
            ""
            if SCRATCH.search(arguments[0].text)
            else re.sub(r"[^\w.>\[\]-]", "", self._name(arguments[0]), flags=re.ASCII)
        )
        self._probes.edits += wrapped(
            call.span, f'(PORTER_TRACE_CALL({kind}, "{label}"{element}), (PORTER_TRACE_RESULT, ', "))"
        )
        for argument, meaning in zip(
            arguments, (0, _PITCH, _SIZE, _HEIGHT) if is_pitched else (0, _SIZE), strict=False
        ):
            self._note(argument, meaning)

    def _allocation_in_c(self, call: Expression) -> None:
        if api := re.search(r"cuda|hip", call.name):
            slot, size = call.arguments[:2]
            self._probes.edits += [
                *wrapped(call.span, f"PORTER_TRACE_FILLED({api[0]}, "),
                *wrapped(slot.span, "PORTER_TRACE_SLOT("),
                *wrapped(size.span, "PORTER_TRACE_BYTES("),
            ]

    def _site(
        self, call: Expression, kind: Kind, name: str, variables: list[Variable], kernel: Expression | None = None
    ) -> Site:
        function, macro = self._syntax.function_at(call.start), root_of(call).macro
        return Site(
            kind,
            self._probes.path,
            self._probes.line_of(call.start),
            macro.name if macro else function.name if function else "",
            name,
            tuple(variables),
            tuple(mark_of(each) for each in (name, *(variable.name for variable in variables))),
            remarks=self._probes.remarks([*self._definitions(kernel), (self._unit, call.span)]),
        )

    def _definitions(self, kernel: Expression | None) -> Iterator[tuple[Source, Span]]:
        if kernel and kernel.bare.kind is Op.NAME:
            meanings = names_in(self._unit, self._project).meanings(kernel.bare)
            yield from ((unit_of(each), each.span) for each in meanings if each.kind is Entity.FUNCTION)

    def _enclose(self, call: Expression, kind: str, site: Site, has_result: bool = True) -> None:
        is_in_template = any(isinstance(each, Declared) and each.template for each in call.ancestors())
        use = ", PORTER_TRACE_IN_MACRO" if self._is_in_macro(call) else ""
        use = use or (", PORTER_TRACE_IN_TEMPLATE" if is_in_template else "")
        opening = f"(PORTER_TRACE_CALL({kind}, {site_macro(self._probes.add(site))}{use}), "
        if has_result:
            self._probes.edits += wrapped(call.span, f"{opening}(PORTER_TRACE_RESULT, ", "))")
        else:
            self._probes.edits += wrapped(call.span, opening)

    def _note(self, argument: Expression, variable: int) -> None:
        """A cast to `void *` would hide the type of the data."""
        while (inner := argument.bare).kind is Op.CAST and inner.type and inner.type.name == "void" and inner.operands:
            if _is_null(inner.operands[0]):
                break
            argument = inner.operands[0]
        if "#" not in self._unit.code[slice(*argument.span)]:
            self._probes.edits += wrapped(argument.span, f"PORTER_TRACE_ARGUMENT({variable}, ")

    def _notable(self, arguments: list[Expression]) -> list[Expression]:
        """Those that may lead to data, and that mean the same after passing through a function."""
        passed_over = (Op.LITERAL, Op.LIST, Op.LAMBDA, Op.UNKNOWN)
        return [
            each
            for each in arguments
            if each.bare.kind not in passed_over
            and not (_is_null(each) or each.text.endswith("...") or self._is_macro(each) or self._is_function(each))
        ]

    def _is_macro(self, argument: Expression) -> bool:
        """Whether it is a macro that may be a null pointer or several arguments."""
        name = argument.bare.name if argument.bare.kind in (Op.NAME, Op.CALL) else ""
        bodies = self._macro_bodies(name)
        return self._is_list_macro(argument) or any(body.strip("() ") in ("0", "NULL", "") for body in bodies)

    def _is_list_macro(self, argument: Expression) -> bool:
        name = argument.name if argument.kind in (Op.NAME, Op.CALL) else ""
        is_pack = name == "__VA_ARGS__" or self._unit.code[argument.end - 3 : argument.end + 3].count("...")
        return bool(is_pack) or any("," in body for body in self._macro_bodies(name))

    def _macro_bodies(self, name: str) -> list[str]:
        return self._project.shared(macro_bodies).get(name, [])

    def _is_function(self, argument: Expression) -> bool:
        """The name of an overloaded one has no type of its own."""
        if argument.bare.kind is not Op.NAME:
            return False
        return any(each.kind is Entity.FUNCTION for each in names_in(self._unit, self._project).meanings(argument.bare))

    def _is_in_macro(self, call: Expression) -> bool:
        return self._unit.directive_at(call.start) is not None

    def _name(self, argument: Expression) -> str:
        return readable(argument.uncast.text.replace("\\", " ")).removeprefix("&").strip()

    def _kernel_name(self, kernel: Expression) -> str:
        if kernel.kind is Op.CALL and kernel.name == "HIP_KERNEL_NAME" and kernel.arguments:
            kernel = kernel.arguments[0]
        return kernel.bare.name or self._name(kernel)


def _is_null(argument: Expression) -> bool:
    return argument.bare.kind is Op.LITERAL or argument.bare.text in ("NULL", "nullptr")


def _is_sizeof(node: Node) -> bool:
    return isinstance(node, Expression) and node.kind is Op.CALL and node.name == "sizeof"
