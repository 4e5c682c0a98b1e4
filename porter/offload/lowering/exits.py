"""How often an `exit data` may lower OpenMP's one reference count, where OpenACC has two.

A `data` region's hold must survive whatever `exit data` does inside it, in the procedures that it calls too.
"""

from porter.offload.directives.variables import Variable
from porter.offload.inventory.aliases import Alias, is_held, path_of
from porter.offload.inventory.counts import MANY, dynamic_counts
from porter.offload.inventory.program import Program
from porter.offload.reading.base import Reader

_DOUBT = (
    "a `data` region may hold `{}` here, and porter cannot tell how often it was entered besides. OpenMP has one "
    "count for both, which the port lowers by one; pair each `enter data` with one plain `exit data`"
)


def releases(
    variable: Variable, offset: int, finalizes: bool, condition: str, reader: Reader, program: Program
) -> int | None:
    """None if no region holds the data, so that the plain translation is right. Raises `UnknownCountError`."""
    alias = Alias(reader, offset, path_of(variable, reader))
    # flang would delete a component's object with it.
    takes_object_along = finalizes and variable.is_member and reader.has_end_directives and program.placed
    if not is_held(alias, program) and not takes_object_along:
        return None
    counts = dynamic_counts(alias, condition, program)
    if not finalizes and 0 not in counts:
        return 1
    if len(counts) == 1 and MANY not in counts:
        return min(counts)
    raise UnknownCountError(_DOUBT.format(variable.text))


class UnknownCountError(Exception):
    """The message says why, and what to do."""
