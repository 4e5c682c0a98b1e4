"""The GPU that a ported build is for."""
