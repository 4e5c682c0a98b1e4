"""What becomes of `parallel`, `kernels` and `serial` regions and of their loops."""
