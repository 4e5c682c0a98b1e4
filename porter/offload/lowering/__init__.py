"""What becomes of each directive outside compute regions, and the tools that all lowering shares."""
