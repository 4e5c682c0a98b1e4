"""Lowers regions and data lifetimes to OpenMP target offload. Serves OpenACC and CUDA Fortran."""
