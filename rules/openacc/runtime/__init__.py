"""OpenACC's runtime library to OpenMP."""
