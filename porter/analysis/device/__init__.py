"""Device code across files: who calls what, how kernels are launched, and which threads run a statement."""
