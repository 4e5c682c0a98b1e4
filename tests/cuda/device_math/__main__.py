import argparse
import json
import lzma
from array import array
from pathlib import Path

from tests.cuda.device_math.functions import RESULTS, SAMPLES, Function, declared
from tests.cuda.device_math.recording import on_nvidia


def record(path: Path) -> None:
    functions = declared()
    path.write_bytes(lzma.compress(json.dumps(functions).encode() + b"\n" + on_nvidia(functions), preset=1))


def compare(path: Path, is_ported: bool) -> None:
    from tests.cuda.device_math.comparison import (
        differences,
        on_amd,
    )  # needs the tests' toolchains, which recording does not

    listed, _, recorded = lzma.decompress(path.read_bytes()).partition(b"\n")
    functions = [Function(name, result, tuple(parameters)) for name, result, parameters in json.loads(listed)]
    nvidia, size = array("Q", recorded), RESULTS * SAMPLES
    lacking, differing = [], 0
    for which, (function, amd) in enumerate(on_amd(functions, is_ported)):
        if amd is None:
            lacking.append(function.name)
        elif found := list(differences(function, nvidia[which * size : (which + 1) * size], amd)):
            differing += 1
            print(f"{len(found)} of {SAMPLES}:", *found[:: len(found) // 4 + 1], sep="\n  ")
    print("Do not compile:", *lacking)
    print(f"{len(functions)} functions: {differing} differ, {len(lacking)} do not compile")


parser = argparse.ArgumentParser()
parser.add_argument("action", choices=["record", "compare"])
parser.add_argument("file", type=Path)
parser.add_argument("--renamed", action="store_true")
options = parser.parse_args()
if options.action == "record":
    record(options.file)
else:
    compare(options.file, is_ported=not options.renamed)
