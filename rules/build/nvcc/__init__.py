"""The stand-in for nvcc, at which ported builds of every kind are pointed."""
