"""HIP that a tree has already, and that newer ROCm releases no longer take."""
