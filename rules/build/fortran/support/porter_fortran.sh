#!/bin/bash
# Written by porter: `bash porter_fortran.sh COMPILER ARGUMENTS...` runs a Fortran compiler. You may edit it.
# A command that builds for the GPU also gets the modules in porter_cuda.f90 and porter_hipfort.f90, which are
# compiled on demand with the same compiler. Any other command runs as it is, so a CPU build needs neither.
# HIPFORT_PATH names a hipfort that was built with this compiler; it is ROCM_PATH by default.

# porter: end of sections

read_command "$@"
if [[ $is_for_gpu ]]; then
  add_cuda_module
  add_hipfort_modules
fi
exec "${compiler[@]}" "${arguments[@]}" "${added[@]}"
