"""What the sources ask of the build, once they are ported."""

import os
import re
from functools import cached_property
from itertools import chain

from porter.frontends.c.conditions import evaluate, tests_that_select
from porter.frontends.c.unit import HEADER_SUFFIXES, CUnit
from porter.ir.pragmas import KEPT
from porter.ir.source import BUILDS_AND_SCRIPTS, Language
from porter.packs.pack import Requirement
from porter.project.view import c_units
from porter.toolchain.flags import OFFLOAD_MACRO
from porter.toolchain.tables import libraries
from porter.toolchain.toolkit import ASKS_FOR_CAPABILITY
from porter.vendors.headers import amd_headers_of
from porter.vendors.macros import Pass, as_written
from porter.vendors.origin import is_porters
from porter.vendors.project import Project

_HIP_HEADER = re.compile(r"(?:hip\w*|roc(?:blas|fft|rand|sparse|solver|prim|tracer|wmma)|rccl)/|(?:.*/)?porter_hip\.h$")
_OPENACC = re.compile(r"(?i)(?:pragma[ \t]+|\$)acc\b")
_OPENMP_TARGET = re.compile(
    r"(?im)^[ \t]*(?:#[ \t]*pragma[ \t]+|[!c*]\$)omp[ \t]+(?:begin[ \t]+)?(?:declare[ \t]+)?target\b"
)
_HIPFORT_MODULES = "fortran_libraries/constants"
_CUDA_MODULES = "cuda_fortran/cudafor"


def has_offload_directives(text: str) -> bool:
    return "target" in text.lower() and _OPENMP_TARGET.search(text) is not None


class BuildNeeds:
    """The one statement of what a port needs from its build, which every build rule reads.

    Get it through `project.shared(BuildNeeds)`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources = project.paths(Language.C, Language.FORTRAN)

    @cached_property
    def _headers_by_file(self) -> dict[str, set[str]]:
        """The GPU vendors' headers that each file includes itself."""
        project, index = self._project, self._project.index
        return {
            path: headers
            for path in project.paths(Language.C)
            if path not in project.nvidia_side
            if (headers := set(filter(self._is_vendors, index.external_headers([path]) | index.added_headers(path))))
        }

    def _is_vendors(self, header: str) -> bool:
        return bool(_HIP_HEADER.match(header) or self._project.catalog.header(header))

    @cached_property
    def _hip_files(self) -> set[str]:
        direct = {path for path in self._sources if path.endswith((".cu", ".hip"))}.union(self._headers_by_file)
        return direct | self._ported_now

    @cached_property
    def _ported_now(self) -> set[str]:
        return {each.path for each in self._project.source_findings if each.edits and each.library}

    def _units_with(self, paths: set[str]) -> set[str]:
        reached = self._project.index.seen_by(*paths) - self._project.nvidia_side
        return {path for path in reached if os.path.splitext(path)[1].lower() not in HEADER_SUFFIXES}

    @cached_property
    def hip_units(self) -> set[str]:
        """The translation units that need HIP's headers."""
        return self._units_with(self._hip_files)

    @cached_property
    def host_units(self) -> set[str]:
        """Those of them that a build gives to the host's C or C++ compiler."""
        units = self._units_with({path for path in self._hip_files if not self._asks_nothing_of_host(path)})
        sources = c_units(self._project, (each for each in units if not each.endswith((".cu", ".hip"))))
        return {unit.path for unit in sources if not unit.is_header}

    def names_host_unit(self, text: str, folder: str) -> bool:
        """Whether a build file in a folder names one of those: by its file, or there by its stem or a wildcard."""
        words = set(re.findall(r"[\w.*+-]+", text))
        stems = {os.path.splitext(word)[0] for word in words}
        for path in self.host_units:
            stem, suffix = os.path.splitext(os.path.basename(path))
            is_below = path.startswith(os.path.join(folder, ""))
            if stem + suffix in words or (is_below and (stem in stems or f"*{suffix}" in words)):
                return True
        return False

    def _asks_nothing_of_host(self, path: str) -> bool:
        """Whether all that porter adds to a file, now or earlier, is for the GPU's compiler."""
        project, headers = self._project, self._headers_by_file.get(path, set())
        if path.endswith((".cu", ".hip")) or not (path in self._ported_now or is_porters(project, path)):
            return False
        unit = project.unit(path)
        if not isinstance(unit, CUnit) or path in self._get_hip_for_every_compiler:
            return False
        names = project.catalog.listed_in(unit)
        if any(name.lower().startswith(("hip", "cu")) for name in names) or unit.has_word_starting("porter_cu"):
            return False
        on_host = as_written(Pass.PLAIN)
        for include in (each for each in unit.includes if each.header in headers):
            tests = tests_that_select(include.span.start, unit.nesting.around(include.span.start), unit.code)
            if not project.support.owns(include.header) and all(evaluate(test, on_host) is not False for test in tests):
                return False
        return True

    @cached_property
    def _get_hip_for_every_compiler(self) -> set[str]:
        """The files to which this run adds one of AMD's headers, other than for HIP's compiler alone."""
        edits = ((each.path, edit) for each in self._project.source_findings for edit in each.edits)
        return {path for path, edit in edits if "#include <hip" in edit.text and "__HIPCC__" not in edit.text}

    @cached_property
    def wants_hip(self) -> bool:
        return self.is_unknown or bool(self.hip_units or self.hipfort_users)

    @cached_property
    def wants_offload(self) -> bool:
        if self._is_asked_for(Requirement.OFFLOAD):
            return True
        project = self._project
        units = chain(c_units(project, project.index.paths_with({"omp"})), project.units(Language.FORTRAN))
        return self.is_unknown or bool(self.hipfort_users) or any(has_offload_directives(unit.text) for unit in units)

    @cached_property
    def loses_openacc(self) -> bool:
        """Whether a build that only switches OpenACC on would no longer use the GPU."""
        if self._project.settings.keep_openacc or not self.wants_offload:
            return False
        replaced = (each for each in self._project.source_findings if each.edits and each.subject.startswith("acc "))
        if any(not any(KEPT in edit.text for edit in each.edits) for each in replaced):
            return True
        return not any(_OPENACC.search(unit.text) for unit in self._project.units(Language.C, Language.FORTRAN))

    @cached_property
    def has_directives(self) -> bool:
        """Whether a source has OpenACC's or OpenMP's directives for a GPU, and not only calls of their runtimes."""
        units = self._project.units(Language.C, Language.FORTRAN)
        return any(_OPENACC.search(unit.text) or has_offload_directives(unit.text) for unit in units)

    @cached_property
    def needs_offload_macro(self) -> bool:
        """Whether the sources tell the GPU build by a macro that the build must define."""
        project = self._project
        if any(OFFLOAD_MACRO in edit.text for each in project.source_findings for edit in each.edits):
            return True
        return any(OFFLOAD_MACRO in unit.text for unit in project.units(Language.C, Language.FORTRAN))

    def _is_asked_for(self, requirement: Requirement) -> bool:
        """Whether a source is changed by a pack whose manifest `requires` this."""
        rules = {each.rule for each in self._project.source_findings if each.edits}
        return any(pack and requirement in pack.requires for pack in map(self._project.packs.pack_with, rules))

    def _units_including(self, pattern: str) -> set[str]:
        """The pattern is for AMD's name of a header."""
        project = self._project
        paths = [path for path in self._sources if any(re.match(pattern, h) for h in amd_headers_of({path}, project))]
        return project.index.seen_by(*paths) & self.hip_units

    @cached_property
    def need_cxx17(self) -> set[str]:
        return self._units_including(r"thrust/|hipcub/|rocprim/")

    @cached_property
    def need_roctx(self) -> set[str]:
        return self._units_including("roctracer/roctx")

    @cached_property
    def need_openmp(self) -> set[str]:
        """The .cu files that have OpenMP in their host code, or in a header."""
        project = self._project
        with_pragmas = project.index.paths_with({"omp"})
        return {path for path in project.index.seen_by(*with_pragmas) if path.endswith(".cu")}

    @cached_property
    def stand_in_sections(self) -> list[str]:
        """The sections of porter_nvcc.sh, with the lines that tell it what these sources need."""
        project = self._project
        lines = []
        if self.need_cxx17:
            lines.append("needs_cxx17=yes")
        # Unlike Thrust, rocThrust is not for the host's compiler.
        names = sorted({os.path.basename(path) for path in self.need_cxx17 & self.host_units})
        lines += [f"need_hip_compiler+=({name})" for name in names if re.fullmatch(r"[\w.+-]+", name, re.ASCII)]
        if self.need_openmp:
            lines.append("needs_openmp=yes")
        if any(re.search(ASKS_FOR_CAPABILITY, unit.text) for unit in project.units(*BUILDS_AND_SCRIPTS)):
            lines.append("asks_for_capability=yes")
        if self.need_roctx:
            lines.append("amd_libraries+=(roctx64)")
        if project.settings.style != "header":
            lines.append("calls_hip=yes")
            headers = {header for each in self._headers_by_file.values() for header in each}
            ported = {getattr(project.catalog.header(header), "target", "") or header for header in headers}
            twins = {row.on_nvidia for row in libraries()} & {header.partition("/")[0] for header in ported}
            lines += [f"nvidia_libraries+=({name})" for name in sorted(twins - {""})]
        return ["nvcc/steps", *(f"nvcc/settings:{line}" for line in lines)]

    @cached_property
    def loads_modules(self) -> bool:
        """Whether the program may load GPU code from files. Python can too."""
        calls = {
            f"{vendor}ModuleLoad{form}" for vendor in ("cu", "hip") for form in ("", "Data", "DataEx", "FatBinary")
        }
        in_python = any("cuda" in unit.text or "cupy" in unit.text for unit in self._project.units(Language.PYTHON))
        return self.is_unknown or in_python or bool(self._project.index.paths_with(calls | {"optixModuleCreate"}))

    @cached_property
    def builds_its_modules(self) -> bool:
        """Whether Make compiles GPU code to files that the program only hands to the runtime by name."""
        project = self._project
        from_memory = {
            f"{vendor}ModuleLoad{form}" for vendor in ("cu", "hip") for form in ("Data", "DataEx", "FatBinary")
        }
        makefiles = project.units(Language.MAKE)
        return (
            bool(project.index.paths_with({"cuModuleLoad", "hipModuleLoad"}))
            and not project.index.paths_with(from_memory | {"optixModuleCreate"})
            and any(re.search(r"(?m)^\t.*\s--?(?:ptx|cubin|fatbin)\s", unit.text) for unit in makefiles)
        )

    @cached_property
    def uses_libm(self) -> bool:
        return not self._project.index.external_headers(self._sources).isdisjoint(("math.h", "complex.h", "tgmath.h"))

    @cached_property
    def hipfort_users(self) -> set[str]:
        """The Fortran sources that use the modules which porter writes on top of hipfort."""
        return self._users_of(_HIPFORT_MODULES, re.compile(r"porter_(?:cublas|cufft|curand|nvtx|cudafor)"))

    @cached_property
    def cuda_fortran_users(self) -> set[str]:
        """The Fortran sources that use the modules which stand in for CUDA Fortran's own."""
        return self._users_of(_CUDA_MODULES, re.compile(r"porter_(?:cuda|unified_memory)\b"))

    def _users_of(self, section: str, modules: re.Pattern[str]) -> set[str]:
        project, pack = self._project, section.partition("/")[0]
        ported_now = {
            each.path for each in project.source_findings if any(need.startswith(pack) for need in each.needs)
        }
        earlier = project.fortran_saying("porter_") if os.path.exists(project.support.path_for(section)) else ()
        return (ported_now | {unit.path for unit in earlier if modules.search(unit.lower_text)}) & project.files.keys()

    @cached_property
    def fortran_modules(self) -> list[str]:
        """The support files with modules that sources use."""
        users = {_CUDA_MODULES: self.cuda_fortran_users, _HIPFORT_MODULES: self.hipfort_users}
        return [self._project.support.path_for(section) for section, paths in users.items() if paths]

    @property
    def has_fortran_support(self) -> bool:
        """Whether a build must add modules to Fortran sources, or deal with their suffix."""
        return bool(self.fortran_modules) or self.was_cuda_fortran

    @cached_property
    def was_cuda_fortran(self) -> bool:
        """Whether sources have been ported from CUDA Fortran, now or earlier."""
        project = self._project
        if self.cuda_fortran_users or any(
            each.edits and each.rule.startswith("CUF") for each in project.source_findings
        ):
            return True
        return any(project.fortran_saying("!@device", "!@porter", "!@constant"))

    @property
    def is_unknown(self) -> bool:
        """Whether no sources are in sight, so that a build file has to speak for itself."""
        return not self._sources

    def is_nvidia_side(self, folder: str) -> bool:
        """Whether the GPU sources in a folder are a CUDA back end that has a HIP one beside it."""
        prefix = os.path.join(folder, "") if folder not in ("", ".") else ""
        return any(path.startswith(prefix) for path in self._project.nvidia_side) and not any(
            path.startswith(prefix) for path in self.hip_units
        )
