"""What a code uses, and how well the target runs it."""
