"""Puts the calls that write a trace into a copy of a tree."""
