# For host code that calls HIP. Unlike CUDA's, HIP's headers warn of each status that goes unchecked.
ifneq ($(ON_AMD)$(wildcard $(ROCM_PATH)/include/hip),)  # a build for the CPU alone may have no HIP
HIP_CPPFLAGS = -I$(ROCM_PATH)/include $(if $(ON_AMD),-D__HIP_PLATFORM_AMD__ -Wno-unused-result -Wno-error=unused-value -Wno-error=deprecated-declarations,-D__HIP_PLATFORM_NVIDIA__)
endif
PORTER_TOOLKIT_VARIABLES := CUDA_HOME CUDA_PATH CUDA_ROOT CUDAHOME CUDA_INSTALL_PATH CUDA_TOOLKIT_ROOT_DIR CUDATOOLKIT_HOME EBROOTCUDA
