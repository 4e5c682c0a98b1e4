"""Compute directives inside a `#define`, where the code that they apply to is out of sight."""

from porter.offload import codes
from porter.offload.lowering.dialect import omp
from porter.offload.lowering.maps import STRUCTURED, if_clause, items_of, listed, map_clauses
from porter.offload.lowering.queues import ordering
from porter.offload.lowering.rewrite import Rewrite, UntranslatableError


def lower_in_macro(out: Rewrite) -> None:
    directive = out.directive
    if not directive.compute and directive.has("seq"):
        return
    is_asserted = directive.has("independent") or (directive.compute == "parallel" and not directive.has("auto"))
    items = items_of(out, STRUCTURED)
    if (
        not (directive.compute and directive.is_loop and is_asserted)
        or directive.has("seq", "attach")
        or any(item.depth for item in items)
    ):
        raise UntranslatableError(
            "inside a macro, porter cannot see what it applies to; write it where the macro is used"
        )
    ahead, queue = ordering(out, can_defer=True)
    clauses = [
        *listed("collapse", [directive.value("collapse")]),
        *map_clauses(items),
        *listed("is_device_ptr", (each.base for each in directive.variables("deviceptr"))),
        *if_clause(out, "target"),
        *(f"{each.name}({each.argument})" for each in directive.all("private", "firstprivate")),
        *(f"reduction({each.modifiers[0]}:{each.argument})" for each in directive.all("reduction")),
    ]
    out.put(out.construct, [*ahead, omp("target teams distribute parallel for", *clauses, *queue)])
    message = (
        "the loop is out of sight in this macro, so nothing was made private: "
        "declare its temporaries and inner indices inside the loop"
    )
    out.remark(codes.MEANING, message)
