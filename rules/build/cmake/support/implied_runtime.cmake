# porter: needs cmake/offload cmake/runtime
# NVHPC links CUDA's runtime by itself.
function(porter_link_runtime target)
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(NOT type STREQUAL "INTERFACE_LIBRARY")
    porter_library_for(cudart runtime)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${runtime})
  endif()
endfunction()
if(ON_AMD AND ROCM_PATH)
  porter_for_each_target(porter_link_runtime)
endif()
