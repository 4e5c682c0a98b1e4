"""Reads directives that stand behind a sentinel, such as `!$acc`, `c$omp` or `!$cuf`."""

import re
from itertools import pairwise, product
from math import prod
from typing import NamedTuple

from porter.frontends.c.conditions import condition_of
from porter.frontends.c.preprocessor import Conditional
from porter.frontends.fortran.unit import FortranUnit
from porter.ir.pragmas import Pragma
from porter.ir.source import Span

_MOST_READINGS = 16
_CONDITIONAL = ("if", "el", "endif")
_DIRECTIVE_WORD = re.compile(
    r"(?i)\s*(?:parallel|kernels|serial|loop|(?:host_)?data|enter|exit|update|end|wait|routine|declare|atomic|cache|set"
    r"|init|shutdown|target|do|barrier)\b"
)
_UP_TO_COMMENT = re.compile(r"""(?:[^!'"]+|'[^']*'|"[^"]*"|['"])*""")


class SentinelLine(NamedTuple):
    span: Span
    offset: int
    text: str
    comment: str
    continues: bool  # marked as going on from the line before
    goes_on: bool  # ends in an ampersand


def sentinel_lines(unit: FortranUnit, sentinel: str, within: Span) -> list[SentinelLine]:
    found = []
    for match in re.compile(rf"\${sentinel}([^\r\n]*)").finditer(unit.lower_text, *within):
        line, offset = unit.line_at(match.start()), match.start() - 1
        lead, rest = unit.lower_text[line.start : match.start()], unit.text[slice(*match.span(1))]
        on_card = unit.form.fixed and lead in ("!", "c", "*")
        if not on_card and (lead.lstrip(" \t") != "!" or rest[:1] not in ("", " ", "\t", "&")):
            continue
        if on_card:
            continues = rest[:1] not in ("", " ", "\t", "0")
            rest = rest[1 : unit.form.width - len("!$acc")]
        else:
            continues = rest.lstrip().startswith("&")
            rest = rest.lstrip()[1:] if continues else rest
        code = _UP_TO_COMMENT.match(rest)[0]  # type: ignore[index]
        text = code.rstrip().removesuffix("&")
        goes_on = code.rstrip().endswith("&")
        if not goes_on and not (on_card and len(code) == unit.form.width - len("!$acc ")):
            text += " "
        found.append(SentinelLine(line, offset, text, rest[len(code) :].rstrip(), continues, goes_on))
    return found


def find_pragmas(unit: FortranUnit, sentinel: str) -> list[Pragma]:
    lines = sentinel_lines(unit, sentinel, Span(0, len(unit.text)))
    found: list[Pragma] = []
    last = -1
    while last + 1 < len(lines):
        first = last = last + 1
        while True:
            span, conditionals = _with_whole_conditionals(unit, Span(lines[first].span.start, lines[last].span.end))
            while first and span.holds(lines[first - 1].offset):
                first -= 1
            while last + 1 < len(lines) and span.holds(lines[last + 1].offset):
                last += 1
            readings = _readings(unit, lines[first : last + 1], conditionals)
            if last + 1 == len(lines) or not _is_continued(unit, readings, span.end, lines[last + 1]):
                break
            last += 1
        while found and found[-1].span.end > span.start:
            found.pop()
        found += _pragmas(unit, readings, span, lines[first].offset)
    return found


def _is_continued(unit: FortranUnit, readings: dict[str, list[SentinelLine]], end: int, line: SentinelLine) -> bool:
    endings = [reading[-1].goes_on for reading in readings.values() if reading]
    # If some builds end the directive here, the next one is not the continuation for the others.
    starts_anew = not all(endings) and not line.continues and _DIRECTIVE_WORD.match(line.text)
    goes_on = any(endings) and not starts_anew
    return (goes_on or (line.continues and unit.form.fixed)) and not _holds_code(unit, Span(end, line.span.start))


def _holds_code(unit: FortranUnit, span: Span) -> bool:
    return bool(unit.joined[slice(*span)].strip(" \t\r\n\0"))


def _with_whole_conditionals(unit: FortranUnit, span: Span) -> tuple[Span, list[Conditional]]:
    if "#" not in unit.text[slice(*span)]:
        return span, []
    cutting = [each.span for each in _conditionals_in(unit, span)]
    whole = Span(min(each.start for each in [span, *cutting]), max(each.end for each in [span, *cutting]))
    return whole, _conditionals_in(unit, whole)


def _conditionals_in(unit: FortranUnit, span: Span) -> list[Conditional]:
    """Those that have one of their lines there."""
    lines = (each.line for each in unit.directives_in(span) if each.keyword.startswith(_CONDITIONAL))
    return list(dict.fromkeys(each for line in lines for each in unit.nesting.around(line.start)[-1:]))


def _readings(
    unit: FortranUnit, lines: list[SentinelLine], conditionals: list[Conditional]
) -> dict[str, list[SentinelLine]]:
    """The lines that are left under each condition."""
    if not conditionals or prod(len(each.branches) + 1 for each in conditionals) > _MOST_READINGS * 2:
        return {"": lines}
    readings = {}
    for choice in product(*(range(len(each.branches) + 1) for each in conditionals)):
        tests: list[str] = []
        hidden: list[Span] = []
        for conditional, taken in zip(conditionals, choice, strict=True):
            if not any(span.holds(conditional.span.start) for span in hidden):
                own = [condition_of(branch, unit.preprocessor_code) for branch in conditional.branches]
                own = [" ".join(test.replace("\\", " ").split()) for test in own]
                tests += [f"!({test})" for test in own[:taken]] + [f"({test})" for test in own[taken : taken + 1]]
                hidden += [branch.body for index, branch in enumerate(conditional.branches) if index != taken]
        if "!(1)" not in tests:
            condition = " && ".join(test for test in tests if test != "(1)")
            readings[condition] = [line for line in lines if not any(span.holds(line.offset) for span in hidden)]
    return readings


def _pragmas(unit: FortranUnit, readings: dict[str, list[SentinelLine]], span: Span, offset: int) -> list[Pragma]:
    found = []
    for condition, lines in readings.items():
        text = "".join(line.text if line.continues else " " + line.text for line in lines)
        problem = _problem(unit, lines, span, condition) if lines else ""
        if text.strip() or problem:
            found.append(Pragma(" ".join(text.split()), span, offset, condition=condition, problem=problem))
    # A combination of macros under which no compiler takes the directive is one that no build uses.
    usable = [each for each in found if not (each.problem and _is_broken(readings[each.condition]))]
    found = usable if len(usable) > 1 else found
    troubled = [pragma._replace(condition="") for pragma in found if pragma.problem]
    return troubled[:1] or found


def _is_broken(lines: list[SentinelLine]) -> bool:
    """Whether its last line goes on to nothing, or clauses follow its end."""
    loose = (following for line, following in pairwise(lines) if not line.goes_on and not following.continues)
    return lines[-1].goes_on or any(not _DIRECTIVE_WORD.match(each.text) for each in loose)


def _problem(unit: FortranUnit, lines: list[SentinelLine], span: Span, condition: str) -> str:
    if lines[-1].goes_on:
        return "it ends in '&', but no continuation line follows"
    if lines[0].continues:
        return "it is a continuation line, but no directive goes on to it"
    if "#" not in unit.text[slice(*span)]:
        return ""
    others = [each.keyword for each in unit.directives_in(span)]
    is_one = all(line.goes_on or following.continues for line, following in pairwise(lines))
    only_conditionals = condition and all(keyword.startswith(_CONDITIONAL) for keyword in others)
    if others and not (only_conditionals and is_one and not _holds_code(unit, span)):
        return "preprocessor lines split it in a way that porter cannot follow; write it whole in each branch"
    return ""
