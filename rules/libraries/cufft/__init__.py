"""cuFFT to hipFFT."""
