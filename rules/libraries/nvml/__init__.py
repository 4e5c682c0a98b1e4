"""NVML's usual queries, through HIP and AMD's driver."""
