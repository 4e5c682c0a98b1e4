"""Runs the functions on an NVIDIA GPU."""

import subprocess
import tempfile
from pathlib import Path

from tests.cuda.device_math.functions import ARGUMENTS, RESULTS, SAMPLES, Function, arguments, program

_MAIN = f"""
#include <cstdio>
__global__ void run(int which, const Word *in, Word *out) {{
  evaluate(which, in + {ARGUMENTS} * blockIdx.x, out + {RESULTS} * blockIdx.x);
}}
Word in[{SAMPLES * ARGUMENTS}], out[{SAMPLES * RESULTS}];
int main() {{
  Word *device_in, *device_out;
  cudaMalloc(&device_in, sizeof in);
  cudaMalloc(&device_out, sizeof out);
  for (int which = 0; fread(in, sizeof in, 1, stdin); which++) {{
    cudaMemcpy(device_in, in, sizeof in, cudaMemcpyHostToDevice);
    cudaMemset(device_out, 0, sizeof out);
    run<<<{SAMPLES}, 1>>>(which, device_in, device_out);
    if (cudaGetLastError() || cudaMemcpy(out, device_out, sizeof out, cudaMemcpyDeviceToHost)) return 1;
    fwrite(out, sizeof out, 1, stdout);
  }}
}}
"""


def on_nvidia(functions: list[Function]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "math.cu"), Path(folder, "math")
        source.write_text(program(functions) + _MAIN)
        subprocess.run(["nvcc", "-w", "-arch=native", "-o", binary, source], check=True)
        return subprocess.check_output([binary], input=b"".join(arguments(each).tobytes() for each in functions))
