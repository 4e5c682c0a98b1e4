"""The front end for build scripts in Python."""
