# Not every Fortran compiler that takes OpenMP runs it on the GPU.
ifdef ON_AMD
ifdef CRAYPE_VERSION
ifneq ($(PE_ENV),CRAY)
$(warning ftn may not offload OpenMP in this programming environment: load PrgEnv-cray)
endif
else ifneq ($(filter 5.% 6.%,$(shell cat $(ROCM_PATH)/.info/version 2>/dev/null)),)
$(warning amdflang before ROCm 7 offloads little of OpenMP: name a newer flang in OFFLOAD_FC)
endif
endif
