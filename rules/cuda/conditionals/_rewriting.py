"""Extends a test so that AMD's passes come out as meant, and NVIDIA's as before."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from porter.frontends.c import lexer
from porter.frontends.c.conditions import condition_of, evaluate
from porter.frontends.c.preprocessor import Branch
from porter.ir.findings import Edit
from porter.ir.source import Span
from porter.vendors import macros as vendor_macros
from porter.vendors.generation_tests import Test
from porter.vendors.macros import ARCHITECTURE, NVIDIA_MACROS, Generation, Pass

# Each is false in every NVIDIA build, HIP's included, and true in these passes of an AMD build.
_MARKERS = {
    "defined(__HIP__)": {Pass.HOST, Pass.DEVICE},
    "(defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__))": {Pass.DEVICE},
    "defined(__HIP_PLATFORM_AMD__)": set(Pass),
}
# On NVIDIA, each of HIP's macros is defined only where CUDA's is.
_TWINS = {
    ARCHITECTURE: "__HIP_DEVICE_COMPILE__",
    **dict.fromkeys(vendor_macros.COMPILER_FLAGS | vendor_macros.COMPILER_VERSIONS.keys(), "__HIP__"),
    "__CUDACC__": "__HIPCC__",
    **dict.fromkeys(vendor_macros.HEADER_VERSIONS, "HIP_VERSION"),
    **vendor_macros.MODES,
}
_IS_DEFINED = r"(!?)\s*defined\s*(?:\(\s*(\w+)\s*\)|(\w+))"


class Rewriter:
    def __init__(self, test: Test, generation: Generation) -> None:
        self._code = test.unit.code
        self._written = test.lookups(None)
        self._meant = test.lookups(generation)
        self._by_default = test.lookups(Generation())
        self._compares_values = test.compares_values
        self._in_both_passes = test.is_alike_in_both_passes
        self.guesses: list[Span] = []  # comparisons with something that the file does not define

    def edits(self, branches: Iterable[Branch]) -> Iterator[Edit]:
        for branch in branches:
            yield from self._edits(branch)
            # A pass that takes a branch never comes to the later tests.
            condition = condition_of(branch, self._code)
            self._meant = {each: lookup for each, lookup in self._meant.items() if not evaluate(condition, lookup)}

    def _edits(self, branch: Branch) -> list[Edit]:
        keyword, argument = branch.directive.keyword, branch.directive.argument
        if keyword == "else":
            return []
        if not keyword.endswith("def"):
            return list(self._adjust(argument, "||"))
        condition = condition_of(branch, self._code)
        if not (addition := self._twin_test(condition) or self._marker(condition)):
            return []
        start = self._code.index(keyword, branch.directive.line.start)
        return [Edit(start, argument.end, f"{keyword.partition('if')[0]}if {condition} {addition}")]

    def _adjust(self, span: Span, neighbour: str) -> Iterator[Edit]:
        """`neighbour` is the operator beside this part, which decides whether an addition needs parentheses."""
        text = self._code[slice(*span)]
        if NVIDIA_MACROS.isdisjoint(vendor_macros.names_in(text)):
            return
        addition = self._twin_test(text) or self._marker(text)
        if addition is None and (parts := self._parts(span)):
            for part in parts[1]:
                yield from self._adjust(part, parts[0])
        elif addition := self._guess(span) if addition is None else addition:
            inner = "?" in text or (addition.startswith("&&") and bool(self._split(span, "||")))
            outer = neighbour == "!" or (neighbour == "&&" and addition.startswith("||"))
            if inner or outer:
                yield Edit.insert(span.start, "(" * (inner + outer))
            yield Edit.insert(span.end, f"{')' if inner else ''} {addition}{')' if outer else ''}")

    def _twin_test(self, text: str) -> str | None:
        match = re.fullmatch(_IS_DEFINED, text)
        name = (match[2] or match[3]) if match else ""
        means_device_pass = name == ARCHITECTURE and not self._in_both_passes
        if (
            not match
            or name not in _TWINS
            or (self._compares_values and name not in vendor_macros.MODES and not means_device_pass)
        ):
            return None
        return f"{'&& !' if match[1] else '|| '}defined({_TWINS[name]})"

    def _marker(self, text: str) -> str | None:
        """What to append: nothing if the text is right already, and None if no one marker makes it so."""
        meant = {each: evaluate(text, lookup) for each, lookup in self._meant.items()}
        if None in meant.values() or not (
            self._compares_values or vendor_macros.HEADER_VERSIONS.keys().isdisjoint(vendor_macros.names_in(text))
        ):
            return None
        # A choice that departs from the default is spelled out even if the text agrees, so that a later run keeps it.
        wrong = {
            each
            for each, value in meant.items()
            if value != evaluate(text, self._written[each]) or value != evaluate(text, self._by_default[each])
        }
        if not wrong:
            return ""
        if not self._compares_values and len(vendor_macros.names_in(text.replace("defined", ""))) > 1:
            return None
        markers = list(_MARKERS.items())
        if not vendor_macros.HEADER_VERSIONS.keys().isdisjoint(vendor_macros.names_in(text)):
            markers.reverse()
        for marker, passes in markers:
            values = {meant[each] for each in passes if each in meant}
            if wrong <= passes and len(values) == 1:
                return f"|| {marker}" if values.pop() else f"&& !{marker}"
        return None

    def _guess(self, span: Span) -> str:
        """AMD counts as at least as new as whatever the architecture or version is compared with."""
        self.guesses.append(span)
        text = self._code[slice(*span)]
        if not (match := re.fullmatch(r"([^<>=!]+)(>=?|<=?|==|!=)([^<>=!]+)", text)):
            return ""
        is_left = not NVIDIA_MACROS.isdisjoint(vendor_macros.names_in(match[1]))
        holds = match[2] == "!=" or match[2].startswith(">" if is_left else "<")
        on_hip, on_gpu, on_platform = _MARKERS
        marker = on_gpu if ARCHITECTURE in text and not self._in_both_passes else on_hip
        marker = (
            marker if vendor_macros.HEADER_VERSIONS.keys().isdisjoint(vendor_macros.names_in(text)) else on_platform
        )
        return f"|| {marker}" if holds else f"&& !{marker}"

    def _parts(self, span: Span) -> tuple[str, list[Span]] | None:
        for operator in ("||", "&&"):
            if parts := self._split(span, operator):
                return operator, parts
        text = self._code[slice(*span)]
        if text.startswith("(") and lexer.split_arguments(self._code, span.start + 1, span.end)[1] == span.end - 1:
            return "||", [lexer.trimmed(self._code, span.start + 1, span.end - 1)]
        if re.fullmatch(r"!\s*(?:\w+|\(.*\))", text, re.DOTALL):
            return "!", [lexer.trimmed(self._code, span.start + 1, span.end)]
        return None

    def _split(self, span: Span, operator: str) -> list[Span]:
        cuts, depth = [], 0
        for mark in re.compile(rf"[()?]|{re.escape(operator)}").finditer(self._code, *span):
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if not depth and mark[0] == "?":
                return []
            if not depth and mark[0] == operator:
                cuts.append(mark.start())
        bounds = pairwise([span.start - 2, *cuts, span.end]) if cuts else ()
        return [lexer.trimmed(self._code, start + 2, end) for start, end in bounds]
