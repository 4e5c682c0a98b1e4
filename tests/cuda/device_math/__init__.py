"""Compares the device's scalar functions in a port with an NVIDIA GPU's, over their whole range.

python -m tests.cuda.device_math record FILE    # needs nvcc and a GPU
python -m tests.cuda.device_math compare FILE   # runs AMD's device library on this CPU; --renamed leaves porter out
"""
