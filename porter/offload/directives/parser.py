"""Parses the text of one directive."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from porter.offload.directives import grammar
from porter.offload.directives.text import MalformedError, bracketed, split
from porter.offload.directives.variables import Variable, parse_variable

_NAME = re.compile(r"\s*(end\s*)?(" + "|".join(name.replace(" ", r"\s*") for name in grammar.CLAUSES) + r")\b\s*", re.I)
_NAMES = {name.replace(" ", ""): name for name in grammar.CLAUSES}
_CLAUSE = re.compile(r"([A-Za-z_]\w*)\s*")
_GAP = re.compile(r"[\s,]*")
# Whose tuning applies, best first. What was right for NVIDIA's GPUs says more than the defaults do.
_DEVICE_TYPES = ("radeon", "nvidia", "*")


class UnknownClauseError(MalformedError):
    """The word may be a macro."""

    def __init__(self, word: str, directive: str = "") -> None:
        super().__init__(f"'{word}' is not " + (f"a clause of '{directive}'" if directive else "an OpenACC directive"))
        self.word = word


class Clause(NamedTuple):
    name: str  # the standard's main spelling
    argument: str = ""
    variables: tuple[Variable, ...] = ()
    modifiers: tuple[str, ...] = ()  # also a reduction's operator


class Directive(NamedTuple):
    name: str
    clauses: tuple[Clause, ...] = ()
    argument: str = ""
    is_end: bool = False

    @property
    def compute(self) -> str:
        """`parallel`, `kernels`, `serial`, or nothing."""
        word = self.name.split()[0]
        return word if word in grammar.COMPUTE else ""

    @property
    def is_loop(self) -> bool:
        return self.name.endswith("loop")

    def all(self, *names: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.name in names]

    def has(self, *names: str) -> bool:
        return bool(self.all(*names))

    def value(self, name: str) -> str:
        """The argument of the last such clause."""
        return next((clause.argument for clause in reversed(self.all(name))), "")

    def variables(self, *names: str) -> list[Variable]:
        return [variable for clause in self.all(*names) for variable in clause.variables]


def parse(text: str) -> Directive:
    """Raises `MalformedError`. Of the clauses for particular devices, those that suit a GPU are kept."""
    match = _NAME.match(text)
    if not match:
        word = text.split()[0].partition("(")[0] if text.strip() else ""
        raise UnknownClauseError(word) if word else MalformedError("the directive has no name")
    name = _NAMES["".join(match[2].lower().split())]
    argument, position = "", match.end()
    if name in grammar.TAKES_ARGUMENT and text.startswith("(", position):
        argument, position = bracketed(text, position)
    if match[1]:
        if name not in grammar.HAS_END:
            raise MalformedError(f"'{name}' has no end directive")
        return Directive(name, is_end=True)
    clauses = list(_known_clauses(name, text[position:]))
    if name not in ("init", "shutdown", "set"):
        clauses = _for_a_gpu(clauses)
    directive = Directive(name, tuple(clauses), argument)
    _validate(directive)
    return directive


def name_of(text: str) -> str:
    """Of a directive that may be malformed; `?` if even that cannot be read."""
    match = _NAME.match(text)
    return _NAMES["".join(match[2].lower().split())] if match and not match[1] else "?"


@lru_cache(maxsize=4096)
def _known_clauses(directive: str, text: str) -> tuple[Clause, ...]:
    """Each directive is read twice, and most programs repeat theirs."""
    return tuple(_clauses(directive, text))


def _clauses(directive: str, text: str) -> Iterator[Clause]:
    position = 0
    while (position := position + len(_GAP.match(text, position)[0])) < len(text):  # type: ignore[index]
        match = _CLAUSE.match(text, position)
        if not match:
            if text[position:].strip() == ";":
                return
            raise MalformedError(f"a clause was expected at '{text[position : position + 20]}'")
        name = grammar.SYNONYMS.get(match[1].lower(), match[1].lower())
        if name not in grammar.CLAUSES[directive]:
            raise UnknownClauseError(match[1], directive)
        argument, position = bracketed(text, match.end()) if text.startswith("(", match.end()) else ("", match.end())
        yield _clause(name, argument, name in grammar.VARIABLE_LISTS or (directive, name) == ("update", "self"))


def _clause(name: str, argument: str, is_list: bool) -> Clause:
    if argument and name in grammar.NO_ARGUMENT:
        raise MalformedError(f"'{name}' takes no argument")
    if not argument and (is_list or name not in grammar.NO_ARGUMENT | grammar.OPTIONAL_ARGUMENT):
        raise MalformedError(f"'{name}' needs an argument")
    if not is_list and name != "collapse":
        return Clause(name, argument)
    *heads, rest = split(argument, ":")
    modifiers = tuple(word.lower() for head in heads for word in split(head, ","))
    allowed = grammar.REDUCTION_OPERATORS if name == "reduction" else grammar.MODIFIERS
    if unknown := [word for word in modifiers if word not in allowed]:
        raise MalformedError(f"'{unknown[0]}:' cannot stand in '{name}'")
    if name == "reduction" and len(modifiers) != 1:
        raise MalformedError("'reduction' needs one operator, as in reduction(+:sum)")
    return Clause(name, rest, tuple(map(parse_variable, split(rest, ","))) if is_list else (), modifiers)


def _for_a_gpu(clauses: list[Clause]) -> list[Clause]:
    general: list[Clause] = []
    specific: dict[str, list[Clause]] = {}
    devices: list[str] = []
    for clause in clauses:
        if clause.name == "device_type":
            devices = [word.lower().removeprefix("acc_device_") for word in split(clause.argument, ",")]
        elif devices and clause.name in grammar.DEVICE_SPECIFIC:
            for device in devices:
                specific.setdefault(device, []).append(clause)
        else:
            general.append(clause)
    chosen = next((specific[device] for device in _DEVICE_TYPES if device in specific), [])
    if any(clause.name in ("seq", "auto", "independent", "gang", "worker", "vector") for clause in chosen):
        overruled = ("gang", "worker", "vector", "independent") if Clause("seq") in chosen else ("seq",)
        general = [clause for clause in general if clause.name not in overruled]
    return [*general, *chosen]


def _validate(directive: Directive) -> None:
    moves_data = any(clause.variables for clause in directive.clauses)
    if directive.name in ("enter data", "exit data", "update", "host_data", "declare") and not moves_data:
        raise MalformedError(f"'{directive.name}' names no variable")
    if directive.name == "cache" and not directive.argument:
        raise MalformedError("'cache' names no variable")
    if directive.has("default") and directive.value("default").lower() not in ("none", "present"):
        raise MalformedError("'default' takes 'none' or 'present'")
    if directive.is_loop and directive.has("seq") and directive.has("gang", "worker", "vector"):
        raise MalformedError("a 'seq' loop cannot also be 'gang', 'worker' or 'vector'")
