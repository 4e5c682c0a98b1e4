"""Compares the traces of two runs, rank by rank."""

from porter.errors import PorterError
from porter.output.text import counted
from porter.trace.compare.matching import match_sites
from porter.trace.compare.measures import Scales
from porter.trace.compare.results import Comparison, Observation
from porter.trace.compare.threads import ThreadComparison
from porter.trace.compare.values import Judge, Noise, Options
from porter.trace.records import Trace, read_trace, trace_files
from porter.trace.sites import Kind, Site


def compare_runs(reference: str, port: str, second_reference: str | None, options: Options) -> Comparison:
    """Raises `PorterError` for traces that are damaged, or of different programs."""
    ours = trace_files(reference)
    theirs = _same_ranks(ours, reference, port)
    again = _same_ranks(ours, reference, second_reference) if second_reference else {}
    whole = Comparison(ranks=len(ours))
    for rank, path in ours.items():
        trace = read_trace(path)
        noise = _compare_rank(trace, read_trace(again[rank]), Options(), {})[1] if again else {}
        part = _compare_rank(trace, read_trace(theirs[rank]), options, noise)[0]
        if part.first:
            part.first = part.first._replace(rank=rank)
        _merge(whole, part)
    if not (whole.first or whole.summaries):
        reason = next(
            (each for each in whole.notes if "not compared" in each), "they hold no summaries of the same steps"
        )
        raise PorterError(f"nothing in {reference} and {port} could be compared: {reason}")
    return whole


def _same_ranks(ours: dict[int, str], reference: str, other: str) -> dict[int, str]:
    theirs = trace_files(other)
    if theirs.keys() != ours.keys():
        counts = f"{reference} has {counted(len(ours), 'rank')} and {other} has {len(theirs)}"
        raise PorterError(f"{counts}, but they must be the same ranks; a folder may still hold an earlier run's files")
    return theirs


def _compare_rank(reference: Trace, port: Trace, options: Options, noise: Noise) -> tuple[Comparison, Noise]:
    """Also what differed, for use as the noise of another comparison."""
    result, learnt = Comparison(is_poisoned=port.is_poisoned), Noise()

    def note(text: str) -> None:
        result.notes[text] = None

    our_sites, their_sites = _launch_sites(reference), _launch_sites(port)
    matching = match_sites(our_sites, their_sites)
    origins = matching.origins
    if our_sites and their_sites and not origins:
        raise PorterError(f"{reference.path} and {port.path} have no launch in common: they are of different programs")
    if reference.threads.keys() != port.threads.keys():
        note("the runs launch from different host threads; only those that both have were compared")
    for run, trace in (("reference", reference), ("port", port)):
        if trace.is_full:
            note(f"the {run}'s trace reached its limit, and was compared up to there; PORTER_TRACE_LIMIT raises it")
    if not (reference.has_exited or reference.is_full):
        note("the reference did not run to its end, and was compared as far as it came")
    scales = Scales(event for events in reference.threads.values() for event in events)
    for thread in sorted(reference.threads.keys() & port.threads.keys()):
        judge = Judge(scales, options, noise, note)
        comparison = ThreadComparison(reference, port, judge, options, note)
        first = comparison.run(reference.threads[thread], port.threads[thread], matching)
        tolerated = (each for each in judge.observations if each.size and not each.is_beyond_tolerance)
        largest = max(tolerated, key=_size, default=None)
        _merge(result, Comparison(first, judge.observations, 0, comparison.launches, len(judge.observations), largest))
        learnt |= judge.learnt
    if not result.first:
        matched = {*origins.values(), *matching.twins}
        for run, sites in (("reference", our_sites - matched), ("port", their_sites - origins.keys())):
            for site in sorted(sites):
                note(f"{site.title} at {site.place} runs only in the {run}")
    return result, learnt


def _launch_sites(trace: Trace) -> set[Site]:
    sites = {id(event.site): event.site for events in trace.threads.values() for event in events}
    return {site for site in sites.values() if site.kind is not Kind.TRANSFER}


def _size(observation: Observation) -> float:
    return observation.size


def _merge(whole: Comparison, part: Comparison) -> None:
    if part.first and (not whole.first or part.first.position < whole.first.position):
        whole.first, whole.observations = part.first, part.observations
    elif not (whole.first or whole.observations):
        whole.observations = part.observations
    whole.launches += part.launches
    whole.summaries += part.summaries
    whole.largest = max(filter(None, (whole.largest, part.largest)), key=_size, default=None)
    whole.is_poisoned |= part.is_poisoned
    whole.notes |= part.notes
