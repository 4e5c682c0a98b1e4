"""The configuration that the user will build, and the parts of a tree that lie outside it."""
