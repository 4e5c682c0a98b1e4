"""Tests of NVIDIA's architecture, compiler and toolkit."""
