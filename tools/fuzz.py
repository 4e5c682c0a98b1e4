"""Feeds mangled files through the whole analysis: `python -m tools.fuzz TARGET [--minutes N] [FILE]...`.

The samples are the corpus, the tests' files and the rules' examples, and any files that are named. No file may
make a rule fail, take long, or give an edit that lies outside it.
"""

import argparse
import os
import random
import re
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from porter.discovery import language_of
from porter.engine.analysis import analyse
from porter.engine.plan import Change, plan
from porter.ir.source import BYTE_EXACT, Language
from porter.output.diff import file_diff
from porter.packs.loader import load_packs
from porter.settings import Settings

TARGETS = {
    "c": {Language.C},
    "fortran": {Language.FORTRAN},
    "clauses": {Language.C, Language.FORTRAN},
    "builds": {Language.CMAKE, Language.MAKE, Language.BUILD, Language.SCRIPT},
}
_PROJECT = Path(__file__).parents[1]
_LONGEST_SAMPLE = 20_000
_MOST_SECONDS = 5
_PIECES = [
    *"'\"&!;()[]{}<>,:=%#$\t\r\n\\/*1 \xe9",
    *("/*", "*/", "//", "\\\n", "&\n", "\n     &", "<<<", ">>>", "##", "::", "$(", "${", 'R"(', "[["),
    *("\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define A ", "\n!$acc& ", "\nend\n", "\nendif\n", "\nifeq ("),
    *("\nc", "\n10 ", "\n!$cuf kernel do", "\n!@cuf ", ", device", ", shared", "attributes(global) "),
]
# Build rules act on what became of the sources.
_NEIGHBOURS = {"kernel.cu": "__global__ void k() {}\n"}

Sample = tuple[str, str]  # a file's name and text


def samples_for(target: str, extra: list[Path]) -> list[Sample]:
    paths = [*(_PROJECT / "corpus").rglob("*"), *(_PROJECT / "tests").rglob("*"), *extra]
    wanted = [path for path in paths if path.is_file() and language_of(str(path)) in TARGETS[target]]
    samples = [(path.name, path.read_text(BYTE_EXACT)[:_LONGEST_SAMPLE]) for path in sorted(wanted)]
    rules = [rule for rule in load_packs().rules.values() if language_of(rule.example_file) in TARGETS[target]]
    samples += [(os.path.basename(rule.example_file), rule.before + "\n") for rule in rules]
    return [each for each in samples if target != "clauses" or _directives(each[1])]


def _directives(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"(?i)(?:pragma |\$)acc\b(.*)", text))


def mangled(text: str, donor: str, chance: random.Random, in_directives: bool) -> str:
    """With a few pieces cut out, and punctuation or pieces of another sample put in."""
    words = re.findall(r"\w+(?:\([^()\n]*\))?", " ".join(m[1] for m in _directives(donor)) if in_directives else donor)
    for _ in range(chance.randint(1, 6)):
        directives = _directives(text) if in_directives else []
        start = chance.randint(*(chance.choice(directives).span(1) if directives else (0, len(text))))
        grafts = [chance.choice(_PIECES), f" {chance.choice(words or [''])} ", ""]
        grafts += [] if in_directives else [f"\n{chance.choice(donor.splitlines() or [''])}\n"]
        text = text[:start] + chance.choice(grafts) + text[start + chance.choice([0, 0, 1, 3, 30]) :]
    return text


def check(folder: Path, settings: Settings) -> None:
    start = time.process_time()
    for change in plan(analyse([str(folder)], settings)):
        assert isinstance(change, Change)
        edits = [edit for finding in change.findings for edit in finding.edits]
        assert all(0 <= edit.start <= edit.end <= len(change.source.text) for edit in edits)
        file_diff(change)
    assert time.process_time() - start < _MOST_SECONDS


def failures(target: str, seeds: range, samples: list[Sample]) -> Iterator[tuple[int, Sample, str]]:
    """The seed, the file and the traceback of each round that goes wrong."""
    os.environ["PORTER_DEBUG"] = "1"
    for seed in seeds:
        chance = random.Random(seed)
        (name, text), (_, donor) = chance.choice(samples), chance.choice(samples)
        text = mangled(text, donor, chance, target == "clauses")
        settings = Settings(
            style=chance.choice(["rename", "header"]),
            async_mode=chance.choice(["sync", "depend"]),
            keep_openacc=chance.random() < 0.3,
        )
        with tempfile.TemporaryDirectory() as folder:
            for path, content in {**(_NEIGHBOURS if target == "builds" else {}), name: text}.items():
                Path(folder, path).write_bytes(content.encode(BYTE_EXACT, "replace"))
            try:
                check(Path(folder), settings)
            except Exception:
                yield seed, (name, text), traceback.format_exc()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--minutes", type=float, default=1, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_intermixed_args()
    samples, seed, places = samples_for(options.target, options.files), options.seed, set()
    while (minutes := sum(os.times()[:4]) / 60) < options.minutes:
        for failed, (name, text), trace in failures(options.target, range(seed, seed + 100), samples):
            if (place := re.findall(r'File ".*", line \d+', trace)[-1]) not in places:
                places.add(place)
                Path(f"fuzz-{failed}-{name}").write_bytes(text.encode(BYTE_EXACT, "replace"))
                print(f"fuzz-{failed}-{name}\n{trace}", flush=True)
        seed += 100
    print(f"{seed - options.seed:,} files in {minutes:.1f} minutes of CPU time; {len(places)} kinds of failure")
    raise SystemExit(bool(places))


if __name__ == "__main__":
    main()
