"""CUDA that compiles as HIP and means something else."""
