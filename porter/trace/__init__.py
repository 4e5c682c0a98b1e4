"""Finds the first launch whose results differ between two runs: `porter trace` and `porter compare`."""
