! Managed data is ordinary data that kernels can reach. On AMD's GPUs, run with HSA_XNACK=1.
module porter_unified_memory
  !$omp requires unified_shared_memory
end module porter_unified_memory
