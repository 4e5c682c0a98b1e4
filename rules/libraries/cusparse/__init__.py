"""cuSPARSE to hipSPARSE."""
