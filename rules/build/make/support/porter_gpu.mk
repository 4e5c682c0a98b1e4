# Written by porter: builds for the GPUs whose toolkit it finds. porter updates what you have not edited.
#   make HIP_PLATFORM=amd, or HIP_PLATFORM=nvidia    chooses the vendor
#   make OFFLOAD_ARCH=gfx942                         another AMD GPU
PORTER_GPU_MK := $(lastword $(MAKEFILE_LIST))
# The Makefile that includes this one may still ask for its own name.
MAKEFILE_LIST := $(filter-out $(PORTER_GPU_MK),$(MAKEFILE_LIST))
ifneq ($(PORTER_READ_AT_LEVEL),$(MAKELEVEL))
PORTER_READ_AT_LEVEL := $(MAKELEVEL)

porter_rocm_is_named := $(ROCM_PATH)
ifndef ROCM_PATH
ROCM_PATH := $(firstword $(HIP_PATH) $(patsubst %/bin/hipcc,%,$(realpath $(shell command -v hipcc;))) /opt/rocm)
endif
ifdef HIP_PLATFORM
ON_AMD := $(if $(filter nvidia,$(HIP_PLATFORM)),,yes)
else ifneq ($(wildcard $(ROCM_PATH)/lib*/libamdhip64.so $(ROCM_PATH)/lib/*/libamdhip64.so)$(filter amd%,$(CRAY_ACCEL_TARGET)),)
ON_AMD := yes
else
ON_AMD := $(if $(porter_rocm_is_named),$(if $(shell command -v nvcc || command -v nvfortran),,yes))
endif

# A build node may lack the driver's libraries, which the runtime only needs when it runs.
HIP_LDFLAGS = -L$(ROCM_PATH)/lib -Wl,-rpath,$(ROCM_PATH)/lib,--allow-shlib-undefined

# porter: end of sections
endif
