"""Builds ported CUDA Fortran and hand-written OpenMP for an NVIDIA GPU, with GCC. Each program prints its own times.

python -m tools.gpu_speed.cuda_fortran.build FOLDER
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.gpu_speed.build import FORMS, compilers_for, hand_written, port

HERE = Path(__file__).resolve().parent


def main() -> None:
    folder, compilers = Path(sys.argv[1]).resolve(), compilers_for("")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        for name in ("timing.f90", "ported.cuf"):
            shutil.copy(HERE / name, tree)
        port(tree, peer="")
        (tree / "ported.cuf").rename(tree / "ported.f90")
        programs = {"ported": ["porter_cuda.f90", "ported.f90"]}
        for number, (outer, inner) in enumerate(FORMS):
            (tree / f"hand{number}.f90").write_text(hand_written("cuda_fortran/by_hand.f90", outer, inner, True))
            programs[f"hand{number}"] = [f"hand{number}.f90"]
        subprocess.run([*compilers[".c"], "-c", HERE.with_name("warm_up.c")], cwd=tree, check=True)
        for name, sources in programs.items():
            command = [*compilers[".f90"], "timing.f90", *sources, "warm_up.o", "-Wl,--wrap=main"]
            subprocess.run([*command, "-o", str(folder / name)], cwd=tree, check=True)


if __name__ == "__main__":
    main()
