/* porter: needs openacc_runtime/device_types */
#pragma omp declare target
static inline int porter_acc_on_device(int type) {
  if (type == porter_acc_device_none) return 0;
  return (type == porter_acc_device_host) == (omp_is_initial_device() != 0);
}
#pragma omp end declare target
