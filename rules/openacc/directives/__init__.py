"""OpenACC to OpenMP target offload."""
