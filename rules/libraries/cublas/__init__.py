"""cuBLAS to hipBLAS."""
