"""Records what the test programs print on an NVIDIA GPU: python -m tools.record_programs [FILE.cu]...

Each program's output goes beside it, in a .txt file that the tests compare the ports with. Needs nvcc and a GPU.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAMS = Path(__file__).parent.parent / "tests/cuda/programs"


def heading() -> str:
    gpus = subprocess.check_output(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"], text=True)
    release = re.findall(r"release ([\d.]+)", subprocess.check_output(["nvcc", "--version"], text=True))[0]
    return f"# {gpus.splitlines()[0]}, CUDA {release}\n"


def record(source: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        subprocess.run(["nvcc", "-w", "-arch=native", "-o", program, source], check=True)
        source.with_suffix(".txt").write_text(heading() + subprocess.check_output([program], text=True).lstrip())


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or sorted(PROGRAMS.glob("*.cu")):
        record(path)
