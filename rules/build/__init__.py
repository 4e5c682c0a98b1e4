"""Build files."""
