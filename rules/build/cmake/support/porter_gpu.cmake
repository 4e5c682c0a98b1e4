# Written by porter: builds for the GPUs whose toolkit it finds. The project goes on naming NVIDIA's flags and
# libraries, and on AMD this file translates them. porter updates what you have not edited.
#   -DHIP_PLATFORM=amd, or -DHIP_PLATFORM=nvidia    chooses the vendor
#   -DOFFLOAD_ARCH=gfx942                           another AMD GPU
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "Building for AMD GPUs needs CMake 3.21 or later")
endif()

find_program(porter_hipcc hipcc NO_CACHE)
string(REGEX REPLACE "(/lib)?(/llvm)?/bin/[^/;]*" "" porter_roots "${CMAKE_HIP_COMPILER};${porter_hipcc}")
find_path(ROCM_PATH include/hip/hip_runtime.h HINTS ENV ROCM_PATH ENV HIP_PATH ${porter_roots} PATHS /opt/rocm /usr)
if(NOT HIP_PLATFORM)
  set(HIP_PLATFORM "$ENV{HIP_PLATFORM}")
endif()
if(NOT HIP_PLATFORM AND NOT DEFINED CACHE{ON_AMD})  # a build folder keeps its vendor
  file(GLOB porter_runtime "${ROCM_PATH}/lib*/libamdhip64.so" "${ROCM_PATH}/lib/*/libamdhip64.so")
  set(HIP_PLATFORM nvidia)
  if((ROCM_PATH AND porter_runtime) OR "$ENV{CRAY_ACCEL_TARGET}" MATCHES "^amd")
    set(HIP_PLATFORM amd)
  endif()
endif()
if(HIP_PLATFORM)
  string(COMPARE NOTEQUAL "${HIP_PLATFORM}" nvidia porter_on_amd)
  set(ON_AMD ${porter_on_amd} CACHE INTERNAL "")
endif()

macro(porter_find_package name)
  if(COMMAND porter_stand_in_for_${name})
    cmake_language(CALL porter_stand_in_for_${name})
  else()
    find_package(${name} ${ARGN})
  endif()
endmacro()

# Calls `step(TARGET)` for every target, once the whole project has been read.
function(porter_for_each_target step)
  get_property(steps GLOBAL PROPERTY PORTER_STEPS)
  if(NOT steps)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL porter_run_steps "${CMAKE_SOURCE_DIR}")
  endif()
  list(APPEND steps ${step})
  list(REMOVE_DUPLICATES steps)
  set_property(GLOBAL PROPERTY PORTER_STEPS ${steps})
endfunction()

function(porter_run_steps directory)
  get_property(steps GLOBAL PROPERTY PORTER_STEPS)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(NOT type MATCHES "^UTILITY$")
      foreach(step IN LISTS steps)
        cmake_language(CALL ${step} ${target})
      endforeach()
    endif()
  endforeach()
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    porter_run_steps("${child}")
  endforeach()
endfunction()

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# porter: end of sections
cmake_policy(POP)
