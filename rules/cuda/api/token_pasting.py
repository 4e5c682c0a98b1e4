"""Names that macros paste together, such as `cublas##T##gemm`."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from porter.errors import UnreadableError
from porter.frontends.c.preprocessor import Macro
from porter.frontends.c.unit import Call, CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.ir.source import Site
from porter.vendors.project import Project
from porter.vendors.styles import keeps_cuda_spelling, spelling

TRIGGERS = {"cu*", "CU*", "nvrtc*", "NVRTC*", "make_cu*"}

PASTED = Rule(
    "CUDA106",
    "pasted-name",
    Severity.AUTOMATIC,
    why="A macro builds a CUDA name from pieces. porter works out the names from the macro's uses, and changes "
    "the piece that holds the vendor's prefix. Where AMD's name is irregular, the support file maps it.",
    before="#define GPU(name) cuda##name\nvoid wait() { GPU(DeviceSynchronize)(); }",
    after="#define GPU(name) hip##name",
    by_hand="Where a pasted name has no AMD twin, or is the project's own, write that use out without the macro.",
)

_CHAIN = r"\w+(?:[\s\\]*##[\s\\]*\w+)+"
_PREFIX = r"(?:make_)?(?:cuda|cublas|cufft|curand|cusparse|cusolver|nvrtc|cu(?![a-z]))"
_PREFIX_AS_ARGUMENT = rf"(?i:\b(\w*(?:cat|paste|glue|join)\w*)\s*\(\s*({_PREFIX}\w*)\s*,)"
_BARE_PREFIXES = ("cuda", "cu", "cublas", "cufft", "curand", "cusparse")
_DEEPEST = 4


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for macro in unit.macros if "##" in unit.text else ():
        for chain in re.compile(_CHAIN).finditer(unit.seen_code, *macro.body):
            pieces = re.findall(r"\w+", chain[0])
            if pieces[0] not in (macro.parameters or ()):
                head = Site(chain.start(), chain.start() + len(pieces[0]), pieces[0])
                yield from _port_head(unit, project, head, macro, pieces)
    if not unit.words.isdisjoint(_BARE_PREFIXES) and any(f"({each}," in unit.text for each in _BARE_PREFIXES):
        for match in re.finditer(_PREFIX_AS_ARGUMENT, unit.seen_code):
            if call := unit.call_at(Site(*match.span(1), match[1])):
                pieces = [unit.code[slice(*argument)] for argument in call.arguments]
                yield from _port_head(unit, project, Site(*match.span(2), match[2]), _macro_around(unit, call), pieces)


def _macro_around(unit: CUnit, call: Call) -> Macro | None:
    index = bisect_right(unit.macros, call.name.start, key=lambda macro: macro.body.start)
    return unit.macros[index - 1] if index and unit.macros[index - 1].body.holds(call.name.start) else None


def _port_head(unit: CUnit, project: Project, head: Site, macro: Macro | None, pieces: list[str]) -> Iterator[Finding]:
    if not re.match(_PREFIX, head.name, re.IGNORECASE):
        return
    names = _pasted_names(unit, project, macro, pieces, _DEEPEST)
    apis = {name: api for name in names if (api := project.catalog.api(name)) and not project.index.declares(name)}
    unused = not names
    if unused:
        pattern = "".join(
            r"\w*" if macro and piece in (macro.parameters or ()) else re.escape(piece) for piece in pieces
        )
        matching = filter(re.compile(pattern).fullmatch, project.catalog.names)
        apis = {name: api for name in matching if (api := project.catalog.api(name)) and api.target}
    if not apis:
        return
    library = next(iter(apis.values())).pack
    if lacking := sorted(name for name in names if name not in apis or not apis[name].exists_in(project.rocm)):
        message = f"this pastes together {', '.join(lacking[:5])}, for which there is no AMD name"
        yield PASTED.at(unit, head.start, message, severity=Severity.MANUAL, subject=lacking[0], library=library)
        return
    if keeps_cuda_spelling(project):
        needs = [need for name in sorted(names) for need in spelling(project, name).needs]
        yield from [PASTED.at(unit, head.start, f"{head.name}... is mapped", needs=needs, library=library)] * bool(
            needs
        )
        return
    rests = {name: name.removeprefix(head.name) for name in sorted(apis)}
    heads = Counter(
        apis[name].target.removesuffix(rest) for name, rest in rests.items() if apis[name].target.endswith(rest)
    )
    new = heads.most_common(1)[0][0] if heads else re.sub("^cuda|^cu", "hip", re.sub("^CUDA|^CU", "HIP", head.name))
    irregular = [] if unused else [name for name, rest in rests.items() if new + rest != apis[name].target]
    needs = [f"cuda/pasted_names:#define {new}{rests[name]} {apis[name].target}" for name in irregular]
    if new != head.name:
        edits = [Edit(head.start, head.end, new)]
        yield PASTED.at(unit, head.start, f"{head.name}... -> {new}...", edits, needs=needs, library=library)


def _pasted_names(unit: CUnit, project: Project, macro: Macro | None, pieces: list[str], depth: int) -> set[str]:
    """What the pieces come to in each use of the macro that they stand in, through macros that call it."""
    parameters = macro.parameters or () if macro else ()
    if not macro or set(parameters).isdisjoint(pieces):
        return {name} if (name := "".join(pieces)).isidentifier() else set()
    names: set[str] = set()
    for path in sorted(project.index.seen_by(unit.path)) if depth else ():
        try:
            user = project.unit(path)
        except UnreadableError:
            continue
        for call in user.calls([macro.name]) if isinstance(user, CUnit) else ():
            assert isinstance(user, CUnit)
            if path != unit.path or call.name.start != macro.directive.argument.start:
                values = dict(zip(parameters, (user.code[slice(*each)] for each in call.arguments), strict=False))
                filled = [part.strip() for piece in pieces for part in values.get(piece, piece).split("##")]
                names |= _pasted_names(user, project, _macro_around(user, call), filled, depth - 1)
    return names
