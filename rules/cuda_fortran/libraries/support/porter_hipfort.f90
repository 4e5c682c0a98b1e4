! Written by porter: the parts of NVIDIA's Fortran modules that this tree uses, on top of hipfort.
! Compile it before its users, with OpenMP and with hipfort's modules on the include path. Link hipfort and the
! HIP libraries that it calls. You may edit it: porter only ever adds sections and routines.

! porter: end of sections
