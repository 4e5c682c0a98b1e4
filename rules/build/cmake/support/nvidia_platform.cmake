# porter: needs cmake/runtime
# The sources call HIP, so nvcc needs HIP's headers, which map each call back to CUDA.
if(NOT ON_AMD AND ROCM_PATH)
  porter_for_each_target(porter_use_hip)
elseif(NOT ON_AMD)
  message(WARNING "The NVIDIA build needs HIP's headers: set ROCM_PATH")
endif()
