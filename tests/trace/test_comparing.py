"""What counts as a difference, and what the commands make of it. One program plays many parts, by its environment."""

import json
import random
from pathlib import Path

import pytest

from porter.errors import PorterError
from porter.trace.compare.matching import match_sites
from porter.trace.compare.results import Cause
from porter.trace.records import read_trace
from porter.trace.sites import Kind, Site, Variable, described, site_from
from tests.trace.tracing import Program, compare

SOLVER = """
#include <stdlib.h>
#include <unistd.h>
#define N 10000
static double number(const char *name, double otherwise) { return getenv(name) ? atof(getenv(name)) : otherwise; }

int main(void) {
  static double residual[N], field[N];
  static float single[N];
  static int slots[100];
  double rounding = number("ROUNDING", 0), fault = number("FAULT", 0), size = 1;
  int steps = number("STEPS", 60), bad = number("FAULTY_STEP", 1), turn = number("TURN", 0), back = number("BACK", 0);
  float sum = 0;
  for (int step = 1; step <= steps; step++, size /= 4) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) residual[i] = size * (i % 13 - 6) + rounding * (i % 3);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) field[i] += residual[i] + (step == bad && i == 77 ? fault : 0);
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++) single[i] = 1.0f / (i + 1);
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < N; i++) sum += single[back ? N - 1 - i : i];
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) slots[i] = (i + turn) % 100 + (getenv("HANG") ? alarm(1) + pause() : 0);
}
"""


@pytest.fixture(scope="module")
def solver(tmp_path_factory):
    return Program(tmp_path_factory.mktemp("solver"), {"<b>&solver.c": SOLVER}).traced().built("-O1")


@pytest.fixture(scope="module")
def reference(solver):
    return solver.run()


@pytest.mark.parametrize(
    "harmless",
    [
        {"ROUNDING": "1e-15"},  # far more than the residual in the end
        {"BACK": "1"},
        {"STEPS": "63"},
        {"STEPS": "57"},
        {"PORTER_TRACE_STEPS": "all"},
    ],
)
def test_no_false_alarm(solver, reference, harmless):
    assert compare(reference, solver.run(**harmless)).first is None


def test_one_wrong_element_is_found_at_its_step(solver, reference):
    first = compare(reference, solver.run(FAULT="1e-6", FAULTY_STEP="9")).first
    assert (first.variable, first.port.step, first.hints) == ("field", 9, ())


def test_a_fault_in_a_step_without_summaries_is_found_later_and_then_by_choosing_steps(solver, reference):
    fault = {"FAULT": "1", "FAULTY_STEP": "37"}
    first = compare(reference, solver.run(**fault)).first
    assert first.port.step == 40
    assert "PORTER_TRACE_STEPS" in first.hints[0]
    chosen = {"PORTER_TRACE_STEPS": "36-40"}
    assert compare(solver.run(**chosen), solver.run(**chosen, **fault)).first.port.step == 37


def test_a_dear_region_has_fewer_summaries_but_of_the_same_steps(tmp_path, reference):
    def steps_in(trace):
        events = read_trace(f"{trace}/rank-0.trace").threads[1]
        return {event.step for event in events if event.data is not None}

    large = Program(tmp_path, {"solver.c": SOLVER.replace("N 10000", "N 100000")}).traced().built()
    assert {1, 2, 4, 8, 16, 32} == steps_in(large.run()) < steps_in(reference)


def test_nans_differ(solver, reference):
    first = compare(reference, solver.run(FAULT="nan")).first
    assert (first.variable, first.observation.found.not_finite) == ("field", 1)


def test_a_second_reference_shows_what_varies_anyway(solver, reference):
    port, again = solver.run(TURN="5"), solver.run(TURN="9")
    assert compare(reference, port).first.variable == "slots"
    assert compare(reference, port, again).first is None
    assert compare(reference, solver.run(TURN="5", FAULT="1"), again).first.variable == "field"


def test_options_loosen_the_comparison(solver, reference):
    port = solver.run(FAULT="1e-3")
    assert compare(reference, port, tolerance=1e-2).first is None
    assert compare(reference, port, ignored=("fie*",)).first is None


def test_a_hang_is_traced_to_its_region(solver, reference):
    first = compare(reference, solver.run(HANG="1")).first
    assert (first.cause, first.site.line) == (Cause.STOPPED, 24)


def test_a_trace_stops_at_its_limit(solver):
    trace = solver.run(STEPS="5000", PORTER_TRACE_STEPS="all", PORTER_TRACE_LIMIT="1")
    assert Path(trace, "rank-0.trace").stat().st_size <= (1 << 20) + 32
    comparison = compare(trace, trace)
    assert comparison.first is None
    assert any("reached its limit" in note for note in comparison.notes)


def test_each_rank_has_a_file(solver):
    ours, theirs = solver.run(), solver.run()
    solver.run(PORTER_TRACE=ours, SLURM_PROCID="0", PMI_RANK="1")
    with pytest.raises(PorterError, match="2 ranks"):
        compare(ours, theirs)
    solver.run(PORTER_TRACE=theirs, OMPI_COMM_WORLD_RANK="1", FAULT="1")
    assert compare(ours, theirs).first.rank == 1


def test_a_damaged_trace_is_read_or_refused(reference, tmp_path):
    content, chance = Path(reference, "rank-0.trace").read_bytes(), random.Random(1)
    refused = 0
    for _ in range(150):
        damaged = bytearray(content[: chance.randrange(len(content))])
        for _ in range(chance.randrange(4) if damaged else 0):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        (tmp_path / "damaged").write_bytes(damaged)
        try:
            compare(str(tmp_path / "damaged"), reference)
        except PorterError:
            refused += 1
    assert 0 < refused < 150


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "later").write_bytes(b"PORTERTR" + (2).to_bytes(8, "little"))
    with pytest.raises(PorterError, match="format 2"):
        read_trace(str(tmp_path / "later"))


def test_split_regions_are_matched_whatever_their_lines():
    chance = random.Random(2)
    for _ in range(50):
        origins, line = {}, 0
        for number in range(chance.randint(1, 8)):
            pieces = [(chance.randrange(1000), chance.randrange(3)) for _ in range(chance.randint(1, 3))]
            region = Site(Kind.REGION, "a.f90", 10 * number, marks=sum(pieces, ()))
            for marks in pieces:
                line += chance.randint(1, 30)
                origins[Site(Kind.REGION, "omp/a.F90", line, marks=marks)] = region
        assert match_sites(set(origins.values()), origins).origins == origins


def test_a_site_survives_its_description():
    site = Site(Kind.KERNEL, "süd/a'\"\\.cu", 3, "main", "k", (Variable("a[i]"),), (1, 2))
    assert site_from(described(site)) == site


def test_the_command_has_three_forms_and_three_statuses(solver, reference, tree):
    port = solver.run(FAULT="1")
    assert tree.run("compare", reference, reference).returncode == 0
    text = tree.run("compare", reference, port)
    assert text.returncode == 1
    assert "solver.c:17 (acc parallel region in main), step 1: field differs" in text.stdout
    first = json.loads(tree.run("compare", reference, port, "--format", "json").stdout)["first"]
    assert (first["path"], first["line"], first["variable"]) == ("<b>&solver.c", 17, "field")
    tree.run("compare", reference, port, "--output", "page.html")
    assert "<polyline" in tree.read("page.html")
    assert "field at &lt;b&gt;&amp;solver.c:17" in tree.read("page.html")
    assert tree.run("compare", reference, ".").returncode == 2


OTHER_PROGRAM = """
int main(void) {
  static int other[9];
#pragma acc parallel loop
  for (int k = 0; k < 9; k++) other[k] = k;
}
"""


def test_traces_of_different_programs_are_refused(reference, tmp_path):
    with pytest.raises(PorterError, match="different programs"):
        compare(reference, Program(tmp_path, {"other.c": OTHER_PROGRAM}).traced().built().run())


def test_the_tree_is_untouched_and_make_rebuilds_the_copy(tree):
    tree.write("code/main.c", OTHER_PROGRAM)
    tree.write("code/main", "an earlier build")
    before = tree.snapshot()
    assert tree.run("trace", "code", "--output", "../copy").returncode == 0
    assert tree.snapshot() == before
    copy = tree.root.parent / "copy"
    assert (copy / "main.c").stat().st_mtime_ns > (copy / "main").stat().st_mtime_ns
    assert tree.run("trace", "code", "--output", "../none", "--only", "other.c").returncode == 2


def test_findings_nearby_are_carried_in_the_trace(tmp_path):
    source = OTHER_PROGRAM.replace("parallel loop", "kernels").replace("= k;", "= k ? other[k - 1] + 1 : 0;")
    program = Program(tmp_path, {"other.c": source})
    first = compare(*(each.traced().built().run() for each in (program, program.changed("+ 1", "+ 2")))).first
    assert [remark.rule for remark in first.site.remarks] == ["ACC110"]
