"""Follows the macros that decide AMD's branches from the files that define them to those that test them."""

from typing import NamedTuple

from porter.frontends.c.conditions import value_of
from porter.frontends.c.preprocessor import Macro
from porter.frontends.c.unit import CUnit
from porter.project.index import Index
from porter.project.view import ProjectView, c_units
from porter.vendors import branches as vendor_branches
from porter.vendors import unnamed_switches
from porter.vendors.switches import Switches, compared_names, flags_in


class SwitchUses(NamedTuple):
    """The macros in one file that decide branches, and whose meaning other files may give."""

    compared: frozenset[str] = frozenset()
    unseen_flags: frozenset[str] = frozenset()
    vendor_switches: frozenset[str] = frozenset()
    values_on_amd: tuple[tuple[str, int], ...] = ()
    nvidia_arguments: tuple[tuple[str, frozenset[int]], ...] = ()


def switch_uses_in(unit: CUnit) -> SwitchUses:
    flags = flags_in(unit) if unit.unseen_branches else ()
    unseen = frozenset(macro.name for macro in flags if unit.is_unseen(macro.directive.line.start))
    values, arguments = unnamed_switches.values_on_amd(unit), unnamed_switches.nvidia_arguments(unit)
    switches = frozenset(vendor_branches.own_switches(unit) | values.keys())
    return SwitchUses(
        frozenset(compared_names(unit)), unseen, switches, tuple(values.items()), tuple(arguments.items())
    )


def switches_of(project: ProjectView, index: Index, uses: dict[str, SwitchUses]) -> Switches:
    compared = {name for each in uses.values() for name in each.compared}
    flags = {name for each in uses.values() for name in each.unseen_flags}
    definitions: dict[str, list[tuple[CUnit, Macro]]] = {}
    asking = (path for path, each in uses.items() if each.compared or each.unseen_flags)
    for unit in c_units(project, {other for path in asking for other in index.compiled_with(path)}):
        for macro in unit.macros if not unit.words.isdisjoint(compared | flags) else ():
            definitions.setdefault(macro.name, []).append((unit, macro))
    values = {
        name: {value_of(unit.code[slice(*macro.body)], lambda _: None) for unit, macro in definitions.get(name, ())}
        for name in compared
    }
    constants = {name: value for name, each in values.items() if len(each) == 1 and (value := each.pop()) is not None}
    places = {name: [(unit, macro.directive.line.start) for unit, macro in definitions.get(name, ())] for name in flags}
    unseen = {name for name in flags if all(unit.is_unseen(offset) for unit, offset in places[name])}
    for_nvidia = frozenset(
        name
        for name in unseen
        if all(
            vendor_branches.is_within(offset, unit.derived(vendor_branches.nvidia_sides))
            for unit, offset in places[name]
        )
    )
    on_amd = {name: value for each in uses.values() for name, value in each.values_on_amd}
    arguments = {name: positions for each in uses.values() for name, positions in each.nvidia_arguments}
    of_vendors = frozenset(name for each in uses.values() for name in each.vendor_switches)
    return Switches(constants, of_vendors, for_nvidia, frozenset(unseen - for_nvidia), on_amd, arguments)
