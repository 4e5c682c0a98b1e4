import pytest

from porter.discovery import discover
from porter.frontends.semantics import semantics_of
from porter.settings import Settings
from porter.vendors.project import Project


@pytest.fixture
def marked(tree):
    """Saves a file, and gives its semantics and the statement after each comment that says HERE."""

    def parse(name, text):
        tree.write(name, text)
        project = Project(discover(["."], Settings()), Settings())
        unit = project.unit(name)
        semantics = semantics_of(unit, project)
        offsets = [offset for offset in range(len(unit.text)) if unit.text.startswith("HERE", offset)]
        return semantics, [semantics.statement_after(offset) for offset in offsets]

    return parse
