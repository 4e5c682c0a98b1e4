"""What the directives of a file, and of its program, say when taken together."""
