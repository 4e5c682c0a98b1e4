"""The report for a terminal of 80 columns, or fewer."""

import shutil
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from porter.output.text import printable
from porter.report.readiness import Readiness, Verdict
from porter.report.sections import Row, Section, heading, provenance, sections
from porter.report.wording import listed, verdict_sentence

WIDTH = 80
_NARROWEST = 20
_SCREEN = 50  # lines
_EXTRA_ROWS = (10, 5, 2, 1, 0)
_MORE = "--details shows every cause, finding and clue in the documentation."
_PAD = "\0"
_WIDEST_LABEL = 24
_WIDEST_FOLDER = 34
_VERDICT_STYLES = {
    Verdict.NO_GPU: "bold reverse",
    Verdict.READY: "bold reverse green",
    Verdict.AUTOMATIC: "bold reverse cyan",
    Verdict.MANUAL: "bold reverse yellow",
}


class _Screen(NamedTuple):
    width: int
    paint: Callable[[str, str], str]

    def wrapped(self, text: str, first_indent: str = "", indent: str = "") -> list[str]:
        return wrapped(text, first_indent, indent, self.width)


def screen_width() -> int:
    return max(min(shutil.get_terminal_size().columns, WIDTH), _NARROWEST)


def render(
    report: Readiness, details: bool = False, colour: bool = False, height: int = 0, width: int = WIDTH
) -> Iterator[str]:
    """On a screen of this `height`, a verdict that would scroll away is said again at the end."""
    screen = _Screen(width, _in_colour if colour else lambda text, style: text)
    top = [*(screen.paint(line, "bold") for line in screen.wrapped(heading(report))), *_verdict(report, screen)]
    lines = [*top, *(_in_full(report, screen) if details else _in_brief(report, screen, _SCREEN - len(top)))]
    if 0 < height < len(lines):
        lines += _verdict(report, screen)
    return (line + "\n" for line in lines)


def _in_colour(text: str, style: str) -> str:
    from rich.color import ColorSystem
    from rich.style import Style

    return Style.parse(style).render(text, color_system=ColorSystem.STANDARD)


def _in_full(report: Readiness, screen: _Screen) -> Iterator[str]:
    for section in sections(report):
        yield from _section(section, section.rows, screen)
    yield from ("", *_findings(report, screen))
    yield from (screen.paint(line, "dim") for line in screen.wrapped(provenance(report)))


def _in_brief(report: Readiness, screen: _Screen, room: int) -> list[str]:
    """As much as fits, and each section's first rows in any case."""
    found = sections(report)
    for extra in _EXTRA_ROWS:
        lines: list[str] = []
        for section in found:
            rows = section.rows[: section.rows_in_brief + extra]
            if rows or not section.rows:
                lines += _section(section, rows if extra else [_gist(row) for row in rows], screen)
        if report.findings or any(len(each.rows) > each.rows_in_brief + extra for each in found):
            lines += ["", *(screen.paint(line, "dim") for line in screen.wrapped(_MORE))]
        if len(lines) <= room:
            break
    return lines


def _gist(row: Row) -> Row:
    return row._replace(text=row.gist or row.text)


def _verdict(report: Readiness, screen: _Screen) -> list[str]:
    label = f"Verdict: {report.verdict.value}."
    first, *rest = screen.wrapped(f"{label} {verdict_sentence(report)}")
    return ["", screen.paint(label, _VERDICT_STYLES[report.verdict]) + first.removeprefix(label), *rest]


def _section(section: Section, rows: Sequence[Row], screen: _Screen) -> Iterator[str]:
    left_out = section.rows[len(rows) :]
    is_told = not left_out or section.lead or section.names_the_rest
    shown = "" if is_told else f" ({len(rows)} of {len(section.rows):,})"
    title = printable(section.title) + (":" if section.lead else "")
    first, *rest = screen.wrapped(f"{title}{shown} {section.lead}")
    yield from ("", screen.paint(first[: len(title)], "bold") + first[len(title) :], *rest)
    widest = (_WIDEST_FOLDER if section.is_charted else _WIDEST_LABEL) * screen.width // WIDTH
    label_width = min(max((width_of(printable(row.label)) for row in rows), default=0), widest)
    for row in rows:
        yield from _row(row, label_width, screen)
    if left_out and section.names_the_rest:
        yield from screen.wrapped(f"Also {listed((row.label for row in left_out), 30)}.", "  ", "  ")
    for number, step in enumerate(section.steps, 1):
        yield from screen.wrapped(step, f"  {number}. ", "     ")
    for line in section.code:
        yield from (screen.paint(part, "cyan") for part in screen.wrapped(line, "  ", "    "))


def _row(row: Row, label_width: int, screen: _Screen) -> Iterator[str]:
    label = _ending(row.label, label_width)
    start = f"  {label}{' ' * (label_width - width_of(label))}  " if label_width else "  - "
    *lines, last = screen.wrapped(row.text, start, " " * width_of(start))
    yield from lines
    place = _ending(row.place, screen.width - 4)
    room = screen.width - width_of(place)
    if not place:
        yield last
    elif width_of(last) + 2 <= room:
        yield last + " " * (room - width_of(last)) + screen.paint(place, "dim")
    else:
        yield from (last, " " * room + screen.paint(place, "dim"))


def _findings(report: Readiness, screen: _Screen) -> Iterator[str]:
    """One to a line and never wrapped, for grep and editors."""
    if report.findings:
        yield screen.paint("Findings", "bold")
        for each in report.findings:
            yield printable(f"{each.path}:{each.line}:{each.column}: {each.severity.value}: {each.rule} {each.message}")
        yield ""


def wrapped(text: str, first_indent: str = "", indent: str = "", width: int = 0) -> list[str]:
    """No word is broken: one that is too long for its indent moves to the left."""
    width = width or screen_width()
    text = _padded(printable(text))
    lines = textwrap.wrap(
        text,
        width,
        break_long_words=False,
        initial_indent=_padded(first_indent),
        subsequent_indent=indent,
        break_on_hyphens=False,
    )
    lines = [
        line.lstrip().rjust(width) if len(line) > width and indent and line.startswith(indent) else line
        for line in lines
    ]
    if lines and len(lines[0]) > width and first_indent.strip():
        return [first_indent.rstrip(), *wrapped(text.replace(_PAD, ""), indent, indent, width)]
    return [line.replace(_PAD, "") for line in lines] or [first_indent]


def _padded(text: str) -> str:
    """With a filler before each double-width character, so that lengths count columns."""
    return text if text.isascii() else "".join(_PAD * (east_asian_width(each) in "WF") + each for each in text)


def width_of(text: str) -> int:
    return len(_padded(text))


def _ending(text: str, width: int) -> str:
    text = _padded(printable(text))
    if len(text) > width:
        text = "..." + text[len(text) - width + 4 :]  # a column is spare for a wide character that lost its filler
    return text.replace(_PAD, "")
