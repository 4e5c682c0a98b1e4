"""The quick ways to follow includes give what the plain ways give."""

import os
import random

import pytest

from porter.project.closures import Closures, reachable
from porter.project.includes import IncludeResolver


@pytest.mark.parametrize("seed", range(4))
def test_closures_of_long_chains_with_cycles(seed):
    chance = random.Random(seed)
    paths = [f"h{number}" for number in range(300)]
    included, includers = {}, {}
    for number, path in enumerate(paths):
        for step in chance.choices([1, 2, 9, -3], [20, 3, 1, 1], k=chance.choice([1, 1, 2])):
            if 0 <= number + step < len(paths):
                included.setdefault(path, []).append(paths[number + step])
                includers.setdefault(paths[number + step], []).append(path)
    closures = Closures(included, includers)
    for path in chance.sample(paths, 40):
        above = reachable([path], includers)
        assert (closures.below(path), closures.above(path)) == (reachable([path], included), above)
        assert closures.together(path) == reachable(above, included)


@pytest.mark.parametrize("seed", range(4))
def test_of_many_headers_with_one_name_the_nearest_is_taken(tree, seed):
    chance = random.Random(seed)
    folders = sorted({"/".join(chance.choices(["a", "ab", "b"], k=chance.randint(1, 4))) for _ in range(40)})
    headers = sorted(f"{folder}/common.h" for folder in chance.sample(folders, 12))
    resolver = IncludeResolver(headers, lambda includer: [], look_outside=False)
    for folder in folders:
        nearest = max(headers, key=lambda path: (len(os.path.commonprefix([path, folder + "/"])), -len(path)))
        assert resolver.resolve(f"{folder}/main.cu", "common.h", quoted=False) == nearest
