"""What a Makefile's variables may hold, over all its branches. Nothing is run."""

import re
from collections.abc import Iterable

from porter.frontends.make.statements import Kind
from porter.frontends.make.words import Word, call_at, closing_reference, flattened, words_of
from porter.ir.source import Source, Span
from porter.project.closures import reachable

from ._switch import OWN_VARIABLES, nvidia_side
from ._systems import statements_on_linux

NVCC_NAME = re.compile(r"(?i)(?:\w+_)?NVCC(?:_?(?:BIN|EXE|PATH|COMPILER))?|CUDA_?(?:CC|CXX|COMPILER)|CUCC")
BUILT_IN = {"CC": "cc", "CXX": "g++", "FC": "gfortran"}
BUILT_IN |= {f"{step}.{kind}": "g++" for step in ("COMPILE", "LINK") for kind in ("cc", "cpp")}
BUILT_IN |= {"COMPILE.c": "cc", "LINK.c": "cc", "LINK.o": "cc"}
_NAME = re.compile(r"\$[({](?:call\s+)?([\w.-]+)(?=[:,)}])")
_LAUNCHER = re.compile(r"[@+(-]*(?:\w+=.*|time|s?ccache|distcc|exec|env|nice|then|else|do|if|!|\{)?", re.S)
_FOUND_ON_PATH = re.compile(r"(?:which|command -v|type -p)\s+([\w+.-]+)|/bin/([\w+.-]+)\s*[)}]")
_DEEPEST = 20
# The argument that tells the most about what a function gives; otherwise all of them.
_TELLING_ARGUMENT = {"patsubst": 1, "subst": 1, "addsuffix": 0, "filter": 0, "filter-out": 1, "addprefix": 1}


def names_in(text: str) -> list[str]:
    return _NAME.findall(text)


class Variables:
    def __init__(self, units: Iterable[Source], inherited: "Variables | None" = None) -> None:
        self.values: dict[str, list[str]] = {}
        for unit in units:
            for each in unit.derived(statements_on_linux):
                is_porters = each.name in OWN_VARIABLES or each.text[2:-1] in OWN_VARIABLES
                if each.kind in (Kind.ASSIGNMENT, Kind.RECIPE) and each.name and not is_porters:
                    self.values.setdefault(each.name, []).append(each.text)
        self.values = {**(inherited.values if inherited else {}), **self.values}
        self._uses = {name: names_in(" ".join(texts)) for name, texts in self.values.items()}
        self._programs: dict[str, frozenset[str]] = {}
        self._words: dict[str, tuple[str, ...]] = {}

    def feeding(self, names: Iterable[str]) -> set[str]:
        """These variables, and all that they are made from."""
        return reachable(names, self._uses)

    def program_among(self, words: list[Word]) -> Word | None:
        """The word that names the program, after `@`, settings, `time`, `$(QUIET)` and the like."""
        return next((word for word in words if not _LAUNCHER.fullmatch(word.text) and self.programs(word.text)), None)

    def programs(self, word: str, depth: int = 0) -> frozenset[str]:
        """The names of the programs that a word may stand for. None at all for a mere prefix."""
        if word not in self._programs and depth < _DEEPEST:
            self._programs[word] = frozenset()
            bare = nvidia_side(word).lstrip("@+(").removeprefix("-" if "=" not in word else "").strip("\"' ")
            self._programs[word] = frozenset(self._find_programs(bare, depth + 1))
        return self._programs.get(word, frozenset())

    def _find_programs(self, word: str, depth: int) -> set[str]:
        if " " in flattened(word):
            return self._first_programs([word], depth)
        last = closing_reference(word)
        if not last:
            name = re.split(r"[/$]", flattened(word))[-1]
            return set() if _LAUNCHER.fullmatch(name) else {name}
        if found := _FOUND_ON_PATH.search(word, last.start):
            return {found[1] or found[2]}
        if call := call_at(word, last):
            return self._first_programs([word[slice(*each)] for each in call.arguments[call.function == "if" :]], depth)
        name = word[last.start :].lstrip("$")[1:-1]
        if name in self.values:
            return self._first_programs(self.values[name], depth)
        return {"nvcc"} if NVCC_NAME.fullmatch(name) else {BUILT_IN[name]} if name in BUILT_IN else set()

    def _first_programs(self, texts: list[str], depth: int) -> set[str]:
        found: set[str] = set()
        for text in texts:
            words = (word.text for word in words_of(text) if not _LAUNCHER.fullmatch(word.text))
            found |= next(filter(None, (self.programs(word, depth) for word in words)), frozenset())
        return found

    def words(self, text: str, depth: int = 0) -> list[str]:
        """Each word that a text may give, once. Of a name that is computed, only the end is known."""
        return list(dict.fromkeys(each for word in words_of(text) for each in self._words_from(word.text, depth)))

    def _words_from(self, word: str, depth: int) -> tuple[str, ...]:
        last = closing_reference(word)
        if word.startswith(("-I", "-D", "-W")):  # they say nothing of what a command does, and there may be thousands
            return ()
        if not last or word.startswith("-L"):
            return (word,)
        if word not in self._words and depth < _DEEPEST:
            self._words[word] = ()
            self._words[word] = tuple(self.words(self._expansion(word, last), depth + 1))
        return self._words.get(word, ())

    def _expansion(self, word: str, reference: Span) -> str:
        if call := call_at(word, reference):
            index = _TELLING_ARGUMENT.get(call.function)
            arguments = call.arguments if index is None else call.arguments[index : index + 1]
            return " ".join(word[slice(*argument)] for argument in arguments)
        name, _, substitution = word[reference.start :].lstrip("$")[1:-1].partition(":")
        return "%" + substitution.partition("=")[2] if substitution else " ".join(self.values.get(name, ()))
