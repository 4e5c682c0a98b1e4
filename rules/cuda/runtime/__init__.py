"""Where AMD's runtime behaves differently."""
