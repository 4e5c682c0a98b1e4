"""Job scripts, modules and the environment."""
