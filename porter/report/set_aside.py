"""The parts of a tree that the verdict leaves out."""

from dataclasses import dataclass

from porter.report.inventory import Inventory, Place


@dataclass
class SetAside:
    reason: str
    enable: str  # what `--enable` takes to bring it in
    switch: str  # what turns it on in the build, if anything does
    files: int
    evidence: Place


def parts_set_aside(inventory: Inventory) -> list[SetAside]:
    """Those that a switch of the build brings in come first."""
    parts = [
        SetAside(kind.removeprefix("aside:"), name, facts[0].detail, len(facts), Place(facts[0].path, facts[0].line))
        for kind, by_name in inventory.facts.items()
        if kind.startswith("aside:")
        for name, facts in by_name.items()
    ]
    return sorted(parts, key=lambda part: (not part.switch, part.reason, -part.files, part.enable))
