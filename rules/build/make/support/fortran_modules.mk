# Goes in front of a Fortran compiler. It adds the modules that porter wrote, if the command builds for the GPU.
WITH_MODULES = env HIP_PLATFORM=$(if $(ON_AMD),amd,nvidia) ROCM_PATH='$(ROCM_PATH)' HIPFORT_PATH='$(HIPFORT_PATH)' \
  OFFLOAD_FLAGS='$(if $(ON_AMD),$(OFFLOAD_FLAGS),-mp=gpu)' bash '$(dir $(PORTER_GPU_MK))porter_fortran.sh'
