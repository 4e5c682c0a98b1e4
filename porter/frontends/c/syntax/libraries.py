"""What the headers from outside a project declare. They need not be installed, so the front end is told."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class LibraryName(NamedTuple):
    kind: str  # struct, enum, variable or function
    type: str = ""  # of a variable, or of a function's result
    members: Mapping[str, str] = {}  # of a struct, with their types; empty if they are not known


def prelude(declared: Iterable[tuple[str, LibraryName]]) -> str:
    """The same facts as C++, for libclang."""
    types, others = [], []
    for name, each in declared:
        if each.kind == "struct":
            members = "".join(f"{written} {member}; " for member, written in each.members.items())
            constructor = f"template <class... Any> {name}(Any...); " if members else ""
            types.append(f"struct {name} {{ {members}{constructor}}};")
        elif each.kind == "enum":
            types.append(f"enum {name} {{}};")
        elif each.kind == "variable":
            others.append(f"extern const {each.type} {name};")
        else:
            others.append(f"{each.type} {name}(...);")
    return "\n".join([*types, *others])
