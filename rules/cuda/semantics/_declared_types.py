"""Types as far as declarations settle them, for rules that meet too many expressions to ask libclang."""

from porter.frontends.c.syntax.types import Types
from porter.frontends.c.unit import CUnit
from porter.vendors.project import Project
from porter.vendors.types import types_in


def declared_types(unit: CUnit, project: Project) -> Types:
    """Use through `unit.derived`."""
    types = types_in(unit, project)
    return Types(types.names, types.library, lambda _: None)
