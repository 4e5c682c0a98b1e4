static inline void *porter_acc_malloc(size_t bytes) { return omp_target_alloc(bytes, omp_get_default_device()); }
static inline void porter_acc_free(void *device) { omp_target_free(device, omp_get_default_device()); }
static inline void porter_acc_clear_freelists(void) {}

static inline void porter_acc_map_data(void *host, void *device, size_t bytes) {
  omp_target_associate_ptr(host, device, bytes, 0, omp_get_default_device());
}

static inline void porter_acc_unmap_data(void *host) { omp_target_disassociate_ptr(host, omp_get_default_device()); }
