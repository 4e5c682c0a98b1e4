"""Whether OpenACC has a component, or its object, on the device where a directive names it.

OpenMP counts a component once more for its object, so the port must say itself when a copy is due.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from porter.offload import codes
from porter.offload.directives.variables import Variable
from porter.offload.inventory.aliases import Alias, aliases_of, holding_clauses, is_held, path_of
from porter.offload.inventory.counts import dynamic_counts

if TYPE_CHECKING:
    from porter.offload.lowering.rewrite import Rewrite


def is_copy_due(variable: Variable, out: Rewrite) -> bool | None:
    """Whether this directive is the first to bring a component, or the last to let it go. None if it may be either."""
    alias = Alias(out.dialect, out.construct.offset, path_of(variable, out.dialect))
    if holding_clauses(alias):
        return False
    if _is_one_of_many(variable, alias):
        return None
    counts = dynamic_counts(alias, out.directive.value("if"), out.program, takes_branches=True)
    if out.directive.name == "exit data":
        answers = {count == 1 or (count > 1 and out.directive.has("finalize")) for count in counts}
    else:
        answers = {count == 0 for count in counts}
    if answers == {False} or (answers == {True} and not is_held(alias, out.program)):
        return answers.pop()
    message = (
        f"`{variable.text}` may or may not be on the device already, and OpenMP cannot tell since it maps components "
        "with their object; check that it is copied when it should be, or use `update`"
    )
    out.remark(codes.MEANING, message)
    return None


def _is_one_of_many(variable: Variable, alias: Alias) -> bool:
    """A loop over an array of objects maps each once, where counting by name would see one mapped many times."""
    passed = (each.passed for each in aliases_of(alias) if each.passed)
    return any(part.subscripts for part in variable.parts[:-1]) or any(
        p.subscripts for each in passed for p in each.parts
    )


def check_object_comes_first(variable: Variable, out: Rewrite) -> None:
    """OpenMP aborts where an object is mapped while one of its components is there alone."""
    owner = Alias(out.dialect, out.construct.offset, path_of(variable, out.dialect)[:1])
    if owner.path[0] in out.program.declared or holding_clauses(owner):
        return
    if 0 in dynamic_counts(owner, out.directive.value("if"), out.program, takes_branches=True):
        message = (
            f"`{variable.root}` may not be on the device yet, and OpenMP cannot add an object to its components: "
            f"map `{variable.root}` first, and let it go last"
        )
        if not is_held(owner, out.program) or owner.is_parameter:
            out.remark(codes.MEANING, message)
