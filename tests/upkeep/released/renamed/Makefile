# Builds for AMD GPUs. `make HIP_PLATFORM=nvidia` builds for NVIDIA's.
ON_AMD := $(if $(filter nvidia,$(HIP_PLATFORM)),,yes)
OFFLOAD_ARCH ?= gfx942
ROCM_PATH ?= /opt/rocm
HIPCC ?= $(firstword $(wildcard $(ROCM_PATH)/bin/hipcc) hipcc)
HIP_CXX = $(HIPCC) --offload-arch=$(OFFLOAD_ARCH) -std=c++17 -Wno-c++11-narrowing -Wno-register -Wno-unused-value -fPIC
HIP_CPPFLAGS = -I$(ROCM_PATH)/include $(if $(ON_AMD),-D__HIP_PLATFORM_AMD__ -Wno-unused-result -Wno-error=unused-value -Wno-error=deprecated-declarations,-D__HIP_PLATFORM_NVIDIA__)

shift: src/shift.cu
	$(if $(ON_AMD),$(HIP_CXX),nvcc $(HIP_CPPFLAGS) -arch=sm_80) -c src/shift.cu
