/* porter: needs openacc_runtime/queue_names */
/* Weak, so that all files of a program share it. */
__attribute__((weak)) int porter_acc_default_queue = 0;

static inline int porter_acc_get_default_async(void) { return porter_acc_default_queue; }

static inline void porter_acc_set_default_async(int queue) {
  if (queue != porter_acc_async_noval) porter_acc_default_queue = queue == porter_acc_async_default ? 0 : queue;
}
