/* porter: needs openacc_runtime/presence openacc_runtime/in_order */
static inline void porter_acc_memcpy_to_device(void *to, const void *from, size_t bytes) {
  omp_target_memcpy(to, (void *)from, bytes, 0, 0, omp_get_default_device(), omp_get_initial_device());
}

static inline void porter_acc_memcpy_from_device(void *to, const void *from, size_t bytes) {
  omp_target_memcpy(to, (void *)from, bytes, 0, 0, omp_get_initial_device(), omp_get_default_device());
}

static inline void porter_acc_memcpy_device(void *to, const void *from, size_t bytes) {
  omp_target_memcpy(to, (void *)from, bytes, 0, 0, omp_get_default_device(), omp_get_default_device());
}

/* This one takes the host addresses of data that is present on the two devices. */
static inline void porter_acc_memcpy_d2d(void *to, const void *from, size_t bytes, int to_device, int from_device) {
  int current = omp_get_default_device();
  omp_set_default_device(to_device);
  to = porter_acc_deviceptr(to);
  omp_set_default_device(from_device);
  from = porter_acc_deviceptr(from);
  omp_set_default_device(current);
  omp_target_memcpy(to, (void *)from, bytes, 0, 0, to_device, from_device);
}

#define porter_acc_memcpy_to_device_async(to, from, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_memcpy_to_device(to, from, bytes))
#define porter_acc_memcpy_from_device_async(to, from, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_memcpy_from_device(to, from, bytes))
#define porter_acc_memcpy_device_async(to, from, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_memcpy_device(to, from, bytes))
#define porter_acc_memcpy_d2d_async(to, from, bytes, to_device, from_device, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_memcpy_d2d(to, from, bytes, to_device, from_device))
