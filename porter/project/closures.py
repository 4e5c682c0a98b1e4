"""What a file reaches through includes, at a cost that stays low however long the chains are."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import compress
from typing import Any

_MOST_FILES_WALKED = 100
_BITS_AS_BYTES = bytes.maketrans(b"01", b"\0\1")

Edges = dict[str, list[str]]


class Closure(set[str]):
    """A large set of files, which is shared by all who ask for the same one and so must not be changed."""

    def __init__(self, paths: Iterable[str]) -> None:
        super().__init__(paths)
        self.results: dict[object, Any] = {}  # what follows from these files together


def reachable(starts: Iterable[str], edges: Edges, most: int = 0) -> set[str]:
    """With `most`, the search stops once it has found more than that."""
    reached: set[str] = set()
    newest = set(starts)
    while newest and not 0 < most < len(reached):
        reached |= newest
        newest = set().union(*filter(None, map(edges.get, newest))) - reached
    return reached


class Closures:
    """Small closures are walked. A large one is put together from its neighbours, held as the bits of a number."""

    def __init__(self, included: Edges, includers: Edges) -> None:
        self._included, self._includers = included, includers
        self._paths: list[str] = []
        self._bits: dict[str, int] = {}
        self._below = _Gathered(included, self._bit)
        self._above = _Gathered(includers, self._bit)
        self._together = _Gathered(includers, self._below.at)
        self._decoded = lru_cache(maxsize=16)(self._decode)

    def below(self, path: str) -> set[str]:
        return self._small([path], self._included) or self._decoded(self._below.at(path))

    def above(self, path: str) -> set[str]:
        return self._small([path], self._includers) or self._decoded(self._above.at(path))

    def together(self, path: str) -> set[str]:
        """All that lies below any file above."""
        above = self._small([path], self._includers)
        return self._small(above, self._included) or self._decoded(self._together.at(path))

    @staticmethod
    def _small(starts: Iterable[str], edges: Edges) -> set[str]:
        """Empty if the closure is large."""
        reached = reachable(starts, edges, _MOST_FILES_WALKED)
        return reached if len(reached) <= _MOST_FILES_WALKED else set()

    def _bit(self, path: str) -> int:
        if path not in self._bits:
            self._bits[path] = len(self._paths)
            self._paths.append(path)
        return 1 << self._bits[path]

    def _decode(self, bits: int) -> Closure:
        return Closure(compress(self._paths, f"{bits:b}".encode().translate(_BITS_AS_BYTES)[::-1]))


class _Gathered:
    """For each file, the bits of all the files that the edges lead to, itself included."""

    def __init__(self, edges: Edges, bits_of: Callable[[str], int]) -> None:
        self._edges = edges
        self._bits_of = bits_of
        self._known: dict[str, int] = {}

    def at(self, start: str) -> int:
        for path in self._farthest_first(start):
            self._known[path] = self._gather(path)
        return self._known[start]

    def _farthest_first(self, start: str) -> list[str]:
        """The files that are not known yet, each after those that it leads to, as far as cycles allow."""
        order, met = [], {start}
        pending = [] if start in self._known else [(start, iter(self._edges.get(start, ())))]
        while pending:
            path, neighbours = pending[-1]
            following = next((each for each in neighbours if each not in met and each not in self._known), None)
            if following is None:
                order.append(path)
                pending.pop()
            else:
                met.add(following)
                pending.append((following, iter(self._edges.get(following, ()))))
        return order

    def _gather(self, start: str) -> int:
        """Only within a cycle does this go past a file's neighbours."""
        bits, met, pending = 0, {start}, [start]
        while pending:
            path = pending.pop()
            if path in self._known:
                bits |= self._known[path]
            else:
                bits |= self._bits_of(path)
                new = set(self._edges.get(path, ())) - met
                met |= new
                pending += new
        return bits
