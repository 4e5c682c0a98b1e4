"""Reads the directives of a file and the code around them, without changing anything."""
