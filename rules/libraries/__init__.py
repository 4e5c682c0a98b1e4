"""NVIDIA's libraries to AMD's."""
