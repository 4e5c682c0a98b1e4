"""A tree may need any sections of porter_hip.h together."""

from pathlib import Path

import pytest

from porter.packs.loader import load_packs
from porter.project.support.sections import Sections
from tests.toolchains import hip_compiler, run

FILE = "porter_hip.h"


def all_sections():
    packs = load_packs()
    names = [
        f"{pack.name}/{path.stem}"
        for pack in packs.all
        if FILE in pack.manifest.get("support", []) and pack.name not in ("cub", "thrust", "cusolver")
        for path in sorted(Path(pack.folder, "support").glob("*.h"))
        if not path.name.startswith("porter_")
    ]
    sections = Sections(packs)
    return [sections.needed_for(name).body for name in sections.with_prerequisites(names)]


@pytest.mark.parametrize("side", ["--cuda-host-only", "--cuda-device-only"])
def test_no_two_sections_clash(tree, side):
    tree.write("all.cu", "\n".join(["#include <hip/hip_runtime.h>", *all_sections(), ""]).encode("latin-1"))
    run(*hip_compiler(), side, "-Werror=macro-redefined", "-fsyntax-only", "all.cu")
