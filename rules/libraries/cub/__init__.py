"""CUB to hipCUB."""
