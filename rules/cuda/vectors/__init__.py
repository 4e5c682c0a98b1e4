"""CUDA's vector types, which are plain structs."""
