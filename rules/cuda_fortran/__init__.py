"""CUDA Fortran, and Fortran that calls NVIDIA's libraries."""
