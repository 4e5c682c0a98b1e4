! Written by porter: the parts of NVIDIA's Fortran modules that this tree uses, on top of hipfort.
! Compile it before its users, with OpenMP and with hipfort's modules on the include path. Link hipfort and the
! HIP libraries that it calls. porter updates what you have not edited.

! porter: end of sections
