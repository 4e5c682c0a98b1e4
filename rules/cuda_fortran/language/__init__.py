"""Fortran that calls NVIDIA's libraries, to hipfort."""
