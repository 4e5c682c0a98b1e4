/* porter: needs openacc_runtime/presence openacc_runtime/in_order */
static inline void *porter_acc_copyin(const void *host, size_t bytes) {
  char *data = (char *)host;
#pragma omp target enter data map(to: data[0:bytes]) if(data && bytes)
  return porter_acc_deviceptr(data);
}

static inline void *porter_acc_create(const void *host, size_t bytes) {
  char *data = (char *)host;
#pragma omp target enter data map(alloc: data[0:bytes]) if(data && bytes)
  return porter_acc_deviceptr(data);
}

static inline void porter_acc_copyout(const void *host, size_t bytes) {
  char *data = (char *)host;
#pragma omp target exit data map(from: data[0:bytes]) if(data && bytes)
  (void)data;
}

static inline void porter_acc_copyout_finalize(const void *host, size_t bytes) {
  char *data = (char *)host;
#pragma omp target update from(data[0:bytes]) if(data && bytes)
#pragma omp target exit data map(delete: data[0:bytes]) if(data && bytes)
  (void)data;
}

static inline void porter_acc_delete(const void *host, size_t bytes) {
  char *data = (char *)host;
#pragma omp target exit data map(release: data[0:bytes]) if(data && bytes)
  (void)data;
}

static inline void porter_acc_delete_finalize(const void *host, size_t bytes) {
  char *data = (char *)host;
#pragma omp target exit data map(delete: data[0:bytes]) if(data && bytes)
  (void)data;
}

static inline void porter_acc_update_device(const void *host, size_t bytes) {
  char *data = (char *)host;
#pragma omp target update to(data[0:bytes]) if(data && bytes)
  (void)data;
}

static inline void porter_acc_update_self(const void *host, size_t bytes) {
  char *data = (char *)host;
#pragma omp target update from(data[0:bytes]) if(data && bytes)
  (void)data;
}

#define porter_acc_pcopyin porter_acc_copyin
#define porter_acc_present_or_copyin porter_acc_copyin
#define porter_acc_pcreate porter_acc_create
#define porter_acc_present_or_create porter_acc_create
#define porter_acc_copyin_async(host, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_copyin(host, bytes))
#define porter_acc_create_async(host, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_create(host, bytes))
#define porter_acc_copyout_async(host, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_copyout(host, bytes))
#define porter_acc_copyout_finalize_async(host, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_copyout_finalize(host, bytes))
#define porter_acc_delete_async(host, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_delete(host, bytes))
#define porter_acc_delete_finalize_async(host, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_delete_finalize(host, bytes))
#define porter_acc_update_device_async(host, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_update_device(host, bytes))
#define porter_acc_update_self_async(host, bytes, queue) \
  PORTER_ACC_IN_ORDER(queue, porter_acc_update_self(host, bytes))
