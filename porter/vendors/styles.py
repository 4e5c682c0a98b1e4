"""How a rule writes a vendor's name, in whichever style the user has chosen."""

import re
from typing import NamedTuple

from porter.ir.findings import Edit
from porter.ir.source import Site
from porter.vendors.project import Project


class Spelling(NamedTuple):
    text: str
    needs: tuple[str, ...] = ()

    def over(self, site: Site) -> list[Edit]:
        return [Edit(site.start, site.end, self.text)] if self.text != site.name else []


def keeps_cuda_spelling(project: Project) -> bool:
    return project.settings.style == "header"


def spelling(project: Project, name: str, target: str = "") -> Spelling:
    """AMD's name, from the tables unless it is given. In header style: CUDA's, and a line that maps it."""
    target = target or getattr(project.catalog.api(name), "target", "") or name
    if target != name and keeps_cuda_spelling(project):
        return Spelling(name, (f"cuda/names:#define {name} {target}",))
    return Spelling(target)


def respelled(project: Project, code: str) -> Spelling:
    """For a fix that repeats source text, whose names other rules change only in the original."""
    spellings = {name: spelling(project, name) for name in set(re.findall(r"\w+", code)) & project.catalog.names}
    text = re.sub(r"\w+", lambda word: spellings[word[0]].text if word[0] in spellings else word[0], code)
    return Spelling(text, tuple(sorted(need for each in spellings.values() for need in each.needs)))
