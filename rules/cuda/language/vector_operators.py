"""The project's own operators on float3, double2, cuComplex and their kin."""

import re
from collections.abc import Iterator

from porter.frontends.c import lexer
from porter.frontends.c.placement import is_unconditional
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Edit, Finding, Rule, Severity
from porter.vendors.definitions import COMPLEX_TYPE, VECTOR_TYPE, underlying_types
from porter.vendors.names import host_source, sees_library
from porter.vendors.project import Project
from porter.vendors.styles import respelled

TRIGGERS = {"operator"}

OWN_OPERATOR = Rule(
    "NVCC101",
    "vector-operator",
    Severity.AUTOMATIC,
    why="HIP's vector types come with element-wise operators. The project's own are then ambiguous, or lose to "
    "HIP's, which is wrong for complex numbers. porter marks the project's as the ones to use. GCC has no "
    "such mark, so there an element-wise operator of the project's gives way to HIP's.",
    before="__device__ void operator+=(float2 &a, float2 b) { a.x += b.x, a.y += b.y; }",
    after="__device__ void operator+=(float2 &a, float2 b) PORTER_PREFERRED { a.x += b.x, a.y += b.y; }",
    changes_meaning=True,
)

_OPERATOR = r"operator(?<!\woperator)\s*((?:[-+*/%&|^]|<<|>>)=|\+\+|--|[-+*/~])\s*\(([^()]*)\)"
_OPERATOR += r"(?:\s*noexcept\b)?(?:\s*->\s*[\w:]+(?:\s*&)?)?(?=[\s\\]*[{;])"
_PARAMETER = r"\s*(?:const\s+)?((?:unsigned\s+|long\s+)*[\w:]+)(?:\s+const\b)?\s*(&?)\s*(\w*)\s*"
_SIGNS_OF_VECTORS = (
    " make_",
    "cuC",
    "Complex ",
    *(f" {kind}{n} " for kind in ("float", "double", "int") for n in "234"),
)
_NUMBER = r"(?:unsigned |long )*(?:float|double|int|unsigned|long|short|uint)"


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    # An alias is looked up only where the file treats something as a vector.
    if not any(sign in unit.word_list for sign in _SIGNS_OF_VECTORS) and not re.search(r"\.x\b", unit.text):
        return
    for match in re.finditer(_OPERATOR, unit.seen_code):
        parameters = list(filter(None, map(re.compile(_PARAMETER).fullmatch, match[2].split(","))))
        if len(parameters) != match[2].count(",") + 1 or _is_member(unit, match):
            continue
        vectors = [_is_vector(each[1], unit, project) for each in parameters]
        if not any(vectors) or not unit.derived(_meets_cuda, project):
            continue
        symbol = match[1]
        edits, need = [], "dialect/preferred"
        if vectors[0] and _ties_with_hips(symbol, parameters):
            edits.append(Edit.insert(match.end(), " PORTER_PREFERRED"))
            if source := unit.derived(host_source, project):
                if (start := _start_if_element_wise(unit, match, parameters)) is not None:
                    edits.append(Edit.insert(start, "PORTER_ELEMENT_WISE "))
                else:
                    message = f"GCC cannot choose between this operator and HIP's: if {source} uses it, use clang"
                    yield OWN_OPERATOR.at(unit, match.start(), message, severity=Severity.REVIEW)
        elif len(parameters) == 2 and not all(vectors):
            edits, need = (
                _for_other_numbers(unit, project, match, parameters, vectors.index(True)),
                "dialect/any_number",
            )
        if edits:
            message = f"this operator{symbol} is kept in use beside HIP's own"
            yield OWN_OPERATOR.at(unit, match.start(), message, edits, needs=[need], subject=f"operator{symbol}")


def _meets_cuda(unit: CUnit, project: Project) -> bool:
    return "__device__" in unit.words or sees_library(project, project.index.compiled_with(unit.path), "cuda")


def _is_member(unit: CUnit, match: re.Match[str]) -> bool:
    scopes = scopes_of(unit)
    scope = None if unit.directive_at(match.start()) else scopes.at(match.start())
    qualified = unit.code[max(match.start() - 9, 0) : match.start()].rstrip().endswith("::")
    return qualified or (scope is not None and scopes.kind_of(scope)[0] not in ("namespace", "extern"))


def _is_vector(name: str, unit: CUnit, project: Project) -> bool:
    def is_built_in(each: str) -> bool:
        return bool(re.fullmatch(f"{VECTOR_TYPE}|{COMPLEX_TYPE}", each)) and not _is_own_type(each, unit, project)

    return is_built_in(name) or any(map(is_built_in, underlying_types(name, unit, project)))


def _is_own_type(name: str, unit: CUnit, project: Project) -> bool:
    """One under a condition is taken to stand in for CUDA's where there is no CUDA."""
    own = (each for each in project.index.declarations(name) if each.kind == "type" and each.path == unit.path)
    return any(is_unconditional(unit, each.offset) for each in own)


def _ties_with_hips(symbol: str, parameters: list[re.Match[str]]) -> bool:
    """HIP's other operators are templates, which lose a tie."""
    if len(parameters) == 1 or symbol in ("++", "--"):
        return symbol not in "+*"
    return parameters[0][1] == parameters[1][1] and symbol not in ("+", "-")


def _start_if_element_wise(unit: CUnit, match: re.Match[str], parameters: list[re.Match[str]]) -> int | None:
    """Where a definition starts that does just what HIP's operator does."""
    opening = lexer.skip_space(unit.code, match.end())
    end = unit.brackets.get(opening)
    if end is None or unit.directive_at(opening) or not re.fullmatch(VECTOR_TYPE, vector := parameters[0][1]):
        return None
    *left, right = (each[3] for each in parameters)
    fields = "xyzw"[: int(vector[-1])]
    terms = ["".join(f"{name}.{field}" for name in left) + f"{match[1]}{right}.{field}" for field in fields]
    forms = {f"returnmake_{vector}({','.join(terms)});", f"return{{{','.join(terms)}}};"}
    for separator in ";,":
        forms |= {f"{separator.join(terms)};{ending}" for ending in ("", f"return{parameters[0][3]};")}
    scopes = scopes_of(unit)
    start = lexer.skip_space(scopes.code, scopes.statement_start(match.start()))
    is_plain = re.fullmatch(r"[\w\s&]*", unit.code[start : match.start()]) and "friend" not in unit.code[start:opening]
    return start if is_plain and re.sub(r"\s", "", unit.code[opening + 1 : end]) in forms else None


def _for_other_numbers(
    unit: CUnit, project: Project, match: re.Match[str], parameters: list[re.Match[str]], side: int
) -> list[Edit]:
    vector, number = parameters[side], parameters[1 - side]
    opening = re.compile(r"[^;{]*\{").match(unit.code, match.end())
    end = unit.brackets.get(opening.end() - 1) if opening else None
    is_number = all(map(re.compile(_NUMBER).fullmatch, underlying_types(number[1], unit, project)))
    if end is None or not is_number or unit.directive_at(end) or unit.code[end : end + 30].startswith("} PORTER_ANY"):
        return []
    body = re.sub(r"\s", "", unit.code[match.end() : end])
    pairs = [[f"{vector[3]}.{field}", number[3]][:: 1 - 2 * side] for field in "xy"]
    commutes = match[1] in ("*", "+")
    if all(match[1].join(pair) in body or (commutes and match[1].join(pair[::-1]) in body) for pair in pairs):
        return []  # element-wise, as HIP's is
    if match[1] in ("*", "*=") or (match[1] in ("/", "/=") and side == 0):
        return []  # scaling means one thing, however it is written
    macro = "PORTER_ANY_NUMBER_LEFT" if side else "PORTER_ANY_NUMBER_RIGHT"
    passed = f"{'const ' * (not match[1].endswith('='))}{respelled(project, vector[1]).text} &"
    return [Edit.insert(end + 1, f" {macro}({match[1]}, {passed}, {number[1]})")]
