"""Evidence for the report."""
