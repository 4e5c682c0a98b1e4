"""Analyses of the semantic IR, the same for C, C++ and Fortran. What they cannot prove, they do not claim."""
