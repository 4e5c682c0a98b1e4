# porter: needs cmake/runtime
# NVTX 3 is only headers, but ROCTX is a library.
function(porter_link_roctx target)
  porter_library_for(nvtx3 roctx)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${roctx})
endfunction()
if(ON_AMD)
  porter_for_each_target(porter_link_roctx)
endif()
