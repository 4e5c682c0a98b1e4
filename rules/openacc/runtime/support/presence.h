static inline int porter_acc_is_present(const void *host, size_t bytes) {
  char *first = (char *)host;
  int device = omp_get_default_device();
  return omp_target_is_present(first, device) && (bytes == 0 || omp_target_is_present(first + bytes - 1, device));
}

static inline void *porter_acc_deviceptr(const void *host) {
  char *address = (char *)host;
  void *found = NULL;
  if (host && porter_acc_is_present(host, 0)) {
#pragma omp target data use_device_ptr(address)
    found = address;
  }
  return found;
}
