"""Turns CUDA Fortran into Fortran with OpenMP offload."""
