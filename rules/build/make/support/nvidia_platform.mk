# porter: needs make/host_flags
# The sources call HIP, so nvcc needs HIP's headers, which map each call back to CUDA.
ifndef ON_AMD
export NVCC_PREPEND_FLAGS := $(HIP_CPPFLAGS) $(NVCC_PREPEND_FLAGS)
endif
