"""What holds for all of NVIDIA's libraries."""
