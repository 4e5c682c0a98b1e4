"""NCCL to RCCL."""
