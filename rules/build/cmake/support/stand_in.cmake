# porter: needs cmake/runtime
# For commands that run nvcc themselves: on AMD, porter_nvcc.sh stands in for it.
if(ON_AMD AND ROCM_PATH)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "ROCM_PATH=${ROCM_PATH}" "OFFLOAD_ARCH=${OFFLOAD_ARCH}"
            bash "${CMAKE_CURRENT_LIST_DIR}/porter_nvcc.sh" --toolkit
    OUTPUT_VARIABLE PORTER_CUDA OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(PORTER_NVCC "${PORTER_CUDA}/bin/nvcc")
  set(CMAKE_CUDA_COMPILER "${PORTER_NVCC}")
  set(ENV{PATH} "${PORTER_CUDA}/bin:$ENV{PATH}")
  list(PREPEND CMAKE_PROGRAM_PATH "${PORTER_CUDA}/bin")
else()
  set(PORTER_NVCC nvcc)
endif()
