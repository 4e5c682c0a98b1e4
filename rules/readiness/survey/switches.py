"""What build files and instructions say: switches for an AMD back end, and flags that change what sources mean."""

import re
from collections.abc import Iterator

from porter.ir.findings import Fact
from porter.ir.source import Language, Source
from porter.vendors.project import Project

from ._evidence import fact, is_commented_out

LANGUAGES = {Language.CMAKE, Language.MAKE, Language.BUILD, Language.SCRIPT, Language.DOCUMENT}

_BACK_ENDS = {"hip": r"HIP|ROCM", "openmp-offload": r"(?:OPENMP|OMP)_?(?:TARGET|OFFLOAD|GPU|4|5)\w*"}
_VERB = r"(?:USE|ENABLE|WITH|BUILD|HAVE)"
# The likeliest to be the users' own switch come first. NAME stands for a back end.
_SWITCHES = {
    Language.CMAKE: [
        (r"(?:\b|dependent_)option\s*\(\s*((?:\w+_)?(?:NAME))\s", "-D{}=ON"),
        (rf"if\s*\(\s*((?:\w+_)?{_VERB}_(?:NAME))\s*\)", "-D{}=ON"),
        (r"if\s*\(\s*\"?(?:\$\{)?(\w*(?:BACKEND|GPU|MODEL|ACCEL|DEVICE)\w*)\}?\"?\s+STREQUAL\s+\"?(NAME)\b", "-D{}={}"),
    ],
    Language.MAKE: [
        (r"ifeq\s*\(\s*\$[({](\w+)[)}]\s*,\s*(NAME)\s*\)", "make {}={}"),
        (rf"ifeq\s*\(\s*\$[({{]((?:\w*{_VERB}_)?(?:NAME))[)}}]\s*,\s*(1|yes|on|true)\s*\)", "make {}={}"),
        (rf"ifdef\s+((?:\w*{_VERB}_)?(?:NAME)(?:_BUILD)?)\s", "make {}=1"),
    ],
    Language.BUILD: [(r"(--(?:enable|with)-(?:NAME))\b(?!-)", "{}")],
}
_AS_USERS_TYPE_IT = r"-D[ ]?(?:(?:\w+_)?(?:NAME)(?:_ENABLED?)?(?::BOOL)?=(?:ON|1|TRUE|YES)|\w+=(?:NAME))\b"
_FLAGS = {
    "mpi-in-build": r"\bmpi(?:cc|cxx|c\+\+|f90|fort)\b|(?i:find_package) ?\(MPI|-lmpi",
    "stdpar": r"-stdpar\b(?!=multicore)|--hipstdpar",
    "managed-memory": r"-(?:gpu|ta)=\S*\b(?:managed|unified)",
}


def check(unit: Source, project: Project) -> Iterator[Fact]:
    lower, is_build = unit.text.lower(), unit.language in _SWITCHES
    if any(word in lower for word in ("hip", "rocm", "offload", "omp_target", "omptarget", "openmp_target")):
        for model, name in _BACK_ENDS.items():
            if is_build:
                yield from _switch(unit, model, name)
            elif match := re.search(_AS_USERS_TYPE_IT.replace("NAME", name), unit.text, re.IGNORECASE):
                yield fact("typed-switch", model, unit, match.start(), match[0])
    for name, pattern in _FLAGS.items() if is_build else ():
        if match := _first(unit, pattern):
            yield fact("flag", name, unit, match.start(), match[0])


def _switch(unit: Source, model: str, name: str) -> Iterator[Fact]:
    for pattern, spelling in _SWITCHES[unit.language]:
        if match := _first(unit, "(?i)" + pattern.replace("NAME", name)):
            yield fact("switch", model, unit, match.start(), spelling.format(*match.groups()))
            return


def _first(unit: Source, pattern: str) -> re.Match[str] | None:
    return next((match for match in re.finditer(pattern, unit.text) if not is_commented_out(unit, match.start())), None)
