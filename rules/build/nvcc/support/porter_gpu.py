"""Written by porter: lets a build script use the GPUs whose toolkit it finds. You may edit it.

HIP_PLATFORM=amd or HIP_PLATFORM=nvidia chooses the vendor, and OFFLOAD_ARCH the AMD GPU.
"""

# porter: end of sections
