"""NVTX to ROCTX."""
