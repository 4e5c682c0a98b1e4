"""Ports CUDA, CUDA Fortran and OpenACC codes to AMD GPUs."""

__version__ = "0.2.0"
