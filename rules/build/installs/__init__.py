"""Installs the support file with the headers that need it."""
