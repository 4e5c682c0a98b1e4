"""The helper headers of the CUDA samples, where a project takes them from outside its tree."""
