"""Matches two traces, and judges their differences."""
