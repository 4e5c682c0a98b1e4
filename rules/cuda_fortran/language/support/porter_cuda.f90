! Written by porter: the parts of NVIDIA's cudafor module that this tree uses, on top of OpenMP.
! Compile it before its users, with the offload flags. You may edit it: porter only ever adds sections and routines.

! porter: end of sections
