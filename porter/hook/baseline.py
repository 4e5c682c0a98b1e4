"""The findings that a project has accepted. Each is known by the text of its line, so that it may move."""

import json
import os
import zlib
from collections import Counter
from collections.abc import Iterator

from porter.errors import PorterError, UnreadableError
from porter.frontends.reading import read_unit
from porter.ir.findings import Finding
from porter.ir.source import BYTE_EXACT, Language

_FORMAT = 1

_Key = tuple[str, str, str]  # the path from the baseline's folder, the rule, and a digest of the line


def not_in_baseline(path: str, findings: list[Finding]) -> list[Finding]:
    allowed = _read(path)
    new = []
    for finding, key in zip(findings, _keys(path, findings), strict=True):
        allowed[key] -= 1
        if allowed[key] < 0:
            new.append(finding)
    return new


def write_baseline(path: str, findings: list[Finding], looked_at: list[str]) -> None:
    """Entries of files that this run did not look at stay, unless the file is gone."""
    from porter.output import writer

    folder = os.path.dirname(path)
    checked = {os.path.relpath(each, folder or ".") for each in looked_at}
    counts = Counter(_keys(path, findings))
    for key, number in (_read(path) if os.path.exists(path) else {}).items():
        if key[0] not in checked and os.path.exists(os.path.join(folder, key[0])):
            counts[key] = number
    entries = ",\n".join(json.dumps([*key, number]) for key, number in sorted(counts.items()))
    writer.put(path, f'{{"porter_baseline": {_FORMAT}, "findings": [\n{entries}\n]}}\n'.encode())


def _read(path: str) -> Counter[_Key]:
    with open(path, "rb") as file:
        try:
            content = json.load(file)
            if content["porter_baseline"] != _FORMAT:
                raise PorterError(f"{path}: this porter reads baselines of format {_FORMAT} only")
            return Counter({(str(name), rule, digest): int(count) for name, rule, digest, count in content["findings"]})
        except (ValueError, KeyError, TypeError) as error:
            raise PorterError(f"{path}: not a baseline; make one with `porter check --write-baseline FILE`") from error


def _keys(path: str, findings: list[Finding]) -> Iterator[_Key]:
    """The findings come grouped by file."""
    current, name, lines = "", "", [""]
    for finding in findings:
        if finding.path != current:
            current, name = finding.path, os.path.relpath(finding.path, os.path.dirname(path) or ".")
            try:
                unit = read_unit(current, Language.DOCUMENT)
                lines = unit.text[unit.start :].split("\n")
            except UnreadableError:
                lines = [""]
        text = "".join(lines[finding.line - 1].split())
        yield name, finding.rule, f"{zlib.crc32(text.encode(BYTE_EXACT)):08x}"
