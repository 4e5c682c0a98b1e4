"""What nvcc accepts and HIP does not."""
