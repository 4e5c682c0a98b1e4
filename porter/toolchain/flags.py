"""Translates the words of a command line for NVIDIA's compilers into those for AMD's."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from porter.toolchain import tables
from porter.toolchain.tables import ANY_VALUE, NO_TWIN, SAME, Library, NvccFlag

# nvcc reads C++17 unless told otherwise, and only warns of narrowing and `register`, where clang stops.
DEFAULT_STANDARD = "-std=c++17"
# HIP's error type is [[nodiscard]], so that each call whose status goes unchecked would draw a warning.
LENIENCY = tuple(
    f"-Wno-{name}"
    for name in (
        "unknown-warning-option c++11-narrowing register unused-value non-pod-varargs address-of-temporary "
        "reserved-user-defined-literal missing-template-arg-list-after-template-kw return-mismatch increment-bool "
        "error=parentheses enum-constexpr-conversion"
    ).split()
)
# Under nvcc, a function that lacks its `return` still does its work, and a cast of a float that is too large saturates.
TOLERANCE = ("-fno-strict-return", "-Xarch_device", "-fno-strict-float-cast-overflow")
# nvcc's -O is the host compiler's: device code is always optimised.
DEVICE_OPTIMISATION = ("-Xarch_device", "-O3")
# Host flags that clang would apply to kernels too. The patterns suit Python, CMake and the shell.
FOR_HOST_ONLY = (
    "-O[0-9a-z]*|-g[0-9]?|-ggdb[0-9]?|-pg|--coverage|-f(no-)?(fast-math|finite-math-only|unsafe-math-optimizations"
    "|associative-math|reciprocal-math|signed-zeros|honor-nans|honor-infinities|approx-func|trapping-math|rounding-math"
    "|math-errno|cx-limited-range|unroll-loops|inline|profile-arcs|test-coverage|instrument-functions)"
    "|-f(fp-contract|fp-model|sanitize|cf-protection)=[a-z,-]+|-fstack-protector[a-z-]*|-mfpmath=sse|-mlong-double-[0-9]+"
)
# clang warns of other things than the compiler that -Werror was meant for, and GCC cannot link clang's bitcode.
NOT_FOR_CLANG = "-Werror|-pedantic-errors|-flto(=[a-z0-9]+)?|-f(no-)?fat-lto-objects|-fuse-linker-plugin"
# nvcc does these steps itself. So does its stand-in, though no flag of clang's does.
OWN_STEPS = re.compile(r"--?(?:lib|run|odir|output-directory|optf|options-file)(?:=.*)?")
# HIP also deprecates functions that CUDA does not, and the host's compiler may run with -Werror.
HOST_LENIENCY = ("-Wno-unused-result", "-Wno-error=unused-value", "-Wno-error=deprecated-declarations")
# NVHPC and GCC 13 only warn of these in C.
C_LENIENCY = tuple(
    f"-Wno-error={name}"
    for name in ("implicit-function-declaration", "implicit-int", "int-conversion", "incompatible-pointer-types")
)
AMD_OFFLOAD = ("-fopenmp", "-fopenmp-version=52")
# LLVM takes an archive's device code again each time that it is named. The host's link finds real duplicates.
REPEATED_ARCHIVES = "-Qunused-arguments -Xoffload-linker --allow-multiple-definition"
OFFLOAD = "{offload}"
COMPUTED = "Its value is only known when the build runs: write it out."
# Marks the GPU build, in a tree where `_OPENMP` cannot since it also has a threaded build for the CPU.
OFFLOAD_MACRO = "PORTER_OFFLOAD"

# Flags that no other compiler has, so that the words around them must be nvcc's too.
ONLY_NVCC = re.compile(
    r"(?<![\w-])--?(?:gencode|generate-code|(?:arch|gpu-architecture|code)[ =]+[\"']?(?:sm|compute)_|arch=|Xcompiler"
    r"|compiler-options|Xptxas|ptxas-options|Xcudafe|use_fast_math|ccbin|maxrregcount|lineinfo|expt-|extended-lambda"
    r"|rdc=|relocatable-device-code|default-stream|Wno-deprecated-gpu-targets|fmad=)"
)
TURNS_ON_OPENACC = re.compile(r"(?<![\w.-])-(?:acc|fopenacc|h ?acc|ta[=:]\w+|mp=gpu)(?![\w.-])")
TURNS_ON_CUDA_FORTRAN = re.compile(r"(?<![\w.-])-M?cuda(?![\w.-])")
TURNS_ON_OFFLOAD = re.compile(f"{TURNS_ON_OPENACC.pattern}|{TURNS_ON_CUDA_FORTRAN.pattern}")
ONLY_NVHPC = re.compile(r"(?<![\w.-])-(?:Minfo|Mcuda|gpu=|cudalib|foffload=)")

_LIBRARY_WORD = re.compile(
    r"-l:?(?:lib)?([\w-]+?)(?:_static)?(?:\.a|\.so)?|(?:.*/)lib([\w-]+?)(?:_static)?\.(?:a|so[.\d]*)"
)
# As in a flag that was copied from a slide: the bytes of UTF-8's dashes and minus, or of Windows' en dash.
_TYPESET_DASH = re.compile("\xe2\x80[\x90-\x95]|\xe2\x88\x92|\x96")
_OLD_STANDARD = re.compile(r"-std=(c|gnu)\+\+(98|03|0x|11|1y|14)")


class Rewrite(NamedTuple):
    """What becomes of the words from `first` up to `stop`."""

    first: int
    stop: int
    amd: tuple[str, ...] | None  # None if AMD has nothing like it
    advice: str = ""
    nvidia: tuple[str, ...] | None = None  # None if they stay as they are
    cray: tuple[str, ...] | None = None  # None if Cray's Fortran compiler takes `amd`


Translator = Callable[[Sequence[str], int], Rewrite | None]


def rewrites(words: Sequence[str], *translators: Translator) -> Iterator[Rewrite]:
    """The first translator that knows a word has it."""
    index = 0
    while index < len(words):
        found = next(filter(None, (translate(words, index) for translate in translators)), None)
        if found and (found.amd != tuple(words[index : found.stop]) or found.cray):
            yield found
        index = found.stop if found else index + 1


def for_amd(words: Sequence[str], *translators: Translator) -> list[str]:
    """The whole command line. What AMD has nothing like stays."""
    result = list(words)
    for rewrite in reversed(list(rewrites(words, *translators))):
        if rewrite.amd is not None:
            result[rewrite.first : rewrite.stop] = rewrite.amd
    return result


@cache
def _nvcc_rows() -> dict[str, list[NvccFlag]]:
    by_name: dict[str, list[NvccFlag]] = {}
    for row in tables.nvcc_flags():
        for name in row.names.split("|"):
            by_name.setdefault(name, []).append(row)
    return by_name


def nvcc_flag(words: Sequence[str], index: int) -> Rewrite | None:
    if not words[index].startswith("-"):
        return None
    name, joined, value = words[index].lstrip("-").partition("=")
    if short := re.fullmatch(r"(t|x)(\d+|cu)", name):
        name, joined, value = short[1], "=", short[2]
    rows = _nvcc_rows().get(name, [])
    stop = index + 1
    if rows and rows[0].value and not joined and stop < len(words):
        value, stop = words[stop], stop + 1
    if words[index] == "-Xlinker" and not re.search(r"[,\s]", value):
        return Rewrite(index, stop, tuple(words[index:stop]))
    for row in rows:
        if row.value == ANY_VALUE or re.fullmatch(row.value, value):
            return Rewrite(index, stop, _filled(row.amd, value), row.advice)
    if rows and rows[0].value and "$" in value and name not in ("x", "Werror"):
        return Rewrite(index, stop, None, COMPUTED)
    return None


def _filled(amd: str, value: str) -> tuple[str, ...] | None:
    if amd == NO_TWIN:
        return None
    if amd == "{options}":
        # clang warns of other things than the compiler that -Werror was meant for.
        options = [option for option in _options_in(value) if option != "-Werror"]
        return tuple(word for option in options for word in _without_commas(option))
    if amd == "{linker options}":
        return tuple(word for option in _options_in(value) for word in ("-Xlinker", option)) or ("-Xlinker",)
    return tuple(word.replace("{}", value) for word in amd.split())


def _options_in(value: str) -> list[str]:
    """nvcc splits at commas, and the shell that it starts splits at spaces."""
    bare = re.sub(r"""\\?["']""", "", value)
    options = re.findall(r"(?:\$[({][^)}]*[)}]+|\\+,|[^\s,])+", bare)
    quote = "'" if "$ORIGIN" in bare and "\\$" not in bare else ""
    return [quote + re.sub(r"\\+,", ",", option) + quote for option in options]


def _without_commas(option: str) -> list[str]:
    if option.startswith("-Wl,"):
        return [word for part in option.split(",")[1:] for word in ("-Xlinker", part)]
    return [option]


def old_standard(words: Sequence[str], index: int) -> Rewrite | None:
    """For code that uses rocThrust or hipCUB, which need C++17."""
    found = nvcc_flag(words, index)
    if found and found.amd and _OLD_STANDARD.fullmatch(found.amd[0]):
        return found._replace(amd=(DEFAULT_STANDARD,))
    return None


def turns_on_openacc(text: str) -> bool:
    return any(each[0] != "-mp=gpu" for each in TURNS_ON_OPENACC.finditer(text))


def with_offload_macro(rewrite: Rewrite) -> Rewrite:
    """For a flag that switches offloading on: each vendor's form of it, followed by the macro."""
    definition = f"-D{OFFLOAD_MACRO}"
    return rewrite._replace(
        amd=(*(rewrite.amd or ()), definition), nvidia=rewrite.nvidia and (*rewrite.nvidia, definition)
    )


def openacc_flag(words: Sequence[str], index: int) -> Rewrite | None:
    if (dash := _TYPESET_DASH.match(words[index])) and openacc_flag(["-" + words[index][dash.end() :]], 0):
        return Rewrite(index, index + 1, None, "It starts with a typeset dash: type a hyphen, and port again.")
    if not words[index].startswith("-"):
        return None
    if modules := re.fullmatch(r"-module=(.+)", words[index]):
        return Rewrite(index, index + 1, (f"-J{modules[1]}",))
    for stop in (index + 1, index + 2):
        # What a build system's reference holds is no part of the flag's spelling.
        text = re.sub(r"\$[({][^)}]*[)}]+", "x", " ".join(words[index:stop]))
        for row in tables.openacc_flags():
            if re.fullmatch(row.flag, text):
                amd = None if row.amd == NO_TWIN else tuple(row.amd.split())
                nvidia, cray = (None if each == SAME else tuple(each.split()) for each in (row.nvidia, row.cray))
                return Rewrite(index, stop, amd, row.advice, nvidia, cray)
    return None


def library_named(name: str) -> Library | None:
    name = name.removesuffix("_static")
    return next((row for row in tables.libraries() if re.fullmatch(row.names, name)), None)


def names_a_library(text: str) -> bool:
    """Whether a Makefile's text has a word that links one of NVIDIA's libraries."""
    return any(library_flag([word], 0) for word in re.findall(r"[^\s,()]+", text))


def library_flag(words: Sequence[str], index: int) -> Rewrite | None:
    """`-lcublas`, `-l cublas`, a library's path, or NVHPC's `-cudalib=cublas,cufft`."""
    stop = index + 1 + (words[index] == "-l" and index + 1 < len(words))
    word = "".join(words[index:stop])
    if bundle := re.fullmatch(r"-M?cudalib(?:=(.*))?", word):
        names = (bundle[1] or "cublas").split(",")
    elif (single := _LIBRARY_WORD.fullmatch(word)) and not word.endswith("libcuda.a"):  # NVIDIA has none such
        names = [single[1] or single[2]]
    else:
        return None
    rows = [row for name in names if (row := library_named(name))]
    if lacking := next((row for row in rows if row.amd == NO_TWIN), None):
        return Rewrite(index, stop, None, lacking.advice)
    if len(rows) < len(names):
        return None
    beside = tuple(f"-l{row.on_nvidia}" for row in rows if row.on_nvidia)
    nvidia = (*beside, *words[index:stop]) if beside else None
    return Rewrite(index, stop, tuple(f"-l{row.amd}" for row in rows), nvidia=nvidia)
