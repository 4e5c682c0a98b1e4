"""Works out the settings of a port that has no record, from what it left in the tree."""

import os
import re

from porter.paths import project_folders, start_of
from porter.settings import Settings
from porter.sites.profiles import load_profile

# As porter writes it in a Makefile and in CMake.
DEFAULT_ARCHITECTURE = r"\bOFFLOAD_ARCH(?:[ \t]*\?=[ \t]*|[ \t]+(?=gfx\w+[ \t]+CACHE))(gfx[0-9a-f]{3,4})\b"
_BUILD_FILES = ("Makefile", "makefile", "GNUmakefile", "CMakeLists.txt")
_WHOLE_FILE = 1 << 22


def as_ported_earlier(settings: Settings, root: str) -> Settings:
    folders = project_folders(root)
    support = (start_of(os.path.join(folder, "porter_hip.h"), _WHOLE_FILE) for folder in folders)
    if not settings.states("style") and b"porter: section cuda/names" in next(filter(None, support), b""):
        settings = settings._replace(style="header")
    if settings.states("target") or settings.states("arch"):
        return settings
    for text in (start_of(os.path.join(folder, name)) for folder in folders for name in _BUILD_FILES):
        found = b"OFFLOAD_ARCH" in text and b"HIP_PLATFORM" in text and re.search(DEFAULT_ARCHITECTURE.encode(), text)
        if found and found[1].decode() != load_profile(settings).architecture:
            return settings._replace(arch=found[1].decode())
    return settings
