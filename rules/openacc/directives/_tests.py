"""Edits to the tests of `#if` lines."""

import re
from collections.abc import Collection

from porter.frontends.c.preprocessor import Branch
from porter.ir.findings import Edit


def mentions(branch: Branch, code: str, macros: Collection[str]) -> bool:
    return any(word in macros for word in re.findall(r"\w+", code[slice(*branch.directive.argument)]))


def retested(branch: Branch, code: str, macro: str, is_defined: str, value: str) -> list[Edit]:
    """`is_defined` takes the place of `defined(macro)`, and `value` that of the macro alone."""
    directive = branch.directive
    if not mentions(branch, code, [macro]):
        return []
    single = re.fullmatch(r"defined\((\w+)\)", is_defined)
    if directive.keyword.endswith("def") and not single:
        start = code.index(directive.keyword, directive.line.start)
        keyword = directive.keyword.removesuffix("def").removesuffix("n")
        negation = "!" if directive.keyword.endswith("ndef") else ""
        return [Edit(start, directive.argument.end, f"{keyword} {negation}{is_defined}")]
    edits = []
    uses = re.compile(rf"(defined\s*\(\s*{macro}\s*\)|defined\s+{macro}\b)|\b{macro}\b")
    for use in uses.finditer(code, *directive.argument):
        if single and (use[1] or directive.keyword.endswith("def")):
            edits.append(Edit(*use.span(), use[0].replace(macro, single[1])))
        else:
            edits.append(Edit(*use.span(), is_defined if use[1] else value))
    return edits
