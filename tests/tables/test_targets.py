"""Every AMD name in the tables is one that AMD declares, in the releases that the table says."""

import functools
import re

import pytest

from porter.ir.source import words_in
from porter.packs.loader import load_packs
from porter.vendors.catalog import catalog_of, release
from tests.toolchains import HIP_RELEASES, compile_hip, require
from tools.tables import sources
from tools.tables.bindings import declared_names
from tools.tables.stand_ins import HEADERS

CATALOG = catalog_of(load_packs())
PAIRED = [api for api in map(CATALOG.api, sorted(CATALOG.names)) if api.target]
# No registry has AMD's declarations of these. The generator checks them against a ROCm installation.
UNPUBLISHED = re.compile(
    r"hipcub::\w+|HIPCUB_\w+|Hipcub\w+|thrust::\w+|hip(fft|Lib|)Xt\w+|hiplibFormat\w*|hipfftCallback\w+"
    r"|HIPFFT_(CB|COPY|XT|FORMAT)_\w+|HIPLIB_\w+|__hip_fp8(x\d)?_e\dm\d|__HIP_E\dM\d"
    r"|NCCL_(CONFIG_INITIALIZER|SPLIT_NOCOLOR|VERSION)"
)


@functools.cache
def bound(rocm):
    return declared_names(require(sources.CACHE / f"bindings-{rocm}"))


@functools.cache
def in_headers(folder):
    return set().union(*(words_in(path.read_text("latin-1")) for path in require(folder).rglob("*.h")))


def test_every_target_is_declared():
    folders = [*map(sources.hip_headers, sources.HEADER_RELEASES), sources.CACHE / "hiprand"]
    declared = set().union(*map(bound, (*sources.RELEASES, "later")), *map(in_headers, folders))
    unknown = [api.target for api in PAIRED if api.target not in declared]
    assert [name for name in unknown if not UNPUBLISHED.fullmatch(name)] == []
    assert len(unknown) < len(PAIRED) // 15


@pytest.mark.parametrize("rocm", sources.RELEASES)
def test_functions_exist_in_exactly_the_releases_stated(rocm):
    ever_bound = set().union(*map(bound, sources.RELEASES))
    runtime = set().union(*(in_headers(sources.hip_headers(each)) for each in sources.HEADER_RELEASES))
    functions = [api for api in PAIRED if api.kind == "function" and api.target in ever_bound]
    assert len(functions) > 2000
    assert [api.name for api in functions if api.target in bound(rocm) and not api.exists_in(rocm)] == []
    # The bindings skip a few of the runtime's functions.
    missing = [api for api in functions if api.exists_in(rocm) and api.target not in bound(rocm)]
    assert [api.name for api in missing if api.target not in runtime] == []


def test_rows_are_well_formed():
    kinds = {"function", "type", "tag", "enumerator", "macro", "namespace", "variable"}
    for api in map(CATALOG.api, CATALOG.names):
        assert api.kind in kinds
        assert bool(api.target) == bool(api.since), api
        assert not api.until or release(api.since) <= release(api.until), api
        assert re.fullmatch(r"((value:-?\d+>-?\d+|arity:\d+>\d+|signature:[^;]+)(;|$))*", api.differs), api
        assert CATALOG.header(api.header), api
        assert api.target or CATALOG.advice(api).endswith("."), api


def test_a_header_has_a_target_or_advice():
    assert [row.name for row in CATALOG.headers.values() if bool(row.target) == bool(row.advice)] == []


def test_a_ported_name_is_never_ported_again():
    renamed = {api.target for api in PAIRED if api.target != api.name}
    assert [api.name for api in PAIRED if api.name in renamed and api.target != api.name] == []


@pytest.mark.parametrize("rocm", HIP_RELEASES)
def test_stand_in_headers_declare_the_libraries(tmp_path, library_headers, rocm):
    source = tmp_path / "all.cu"
    source.write_text(
        "".join(f"#include <{header}>\n" for header in HEADERS)
        + "hipblasStatus_t (*scale)(hipblasHandle_t, int, const hipComplex *, hipComplex *, int) = hipblasCscal;\n"
    )
    compile_hip(source, f"-I{library_headers}", "--cuda-host-only", release=rocm)
