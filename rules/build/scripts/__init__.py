"""Autotools, Meson, setup.py, Spack and build scripts."""
