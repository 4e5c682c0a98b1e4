/* To wait for everything is right for any queue. */
static inline void porter_acc_wait_all(void) {
#pragma omp taskwait
}

static inline int porter_acc_wait_any(int count, int queues[]) {
  int first = 0;
  porter_acc_wait_all();
  while (first < count && queues[first] == -2 /* acc_async_sync */) first++;
  return first < count ? first : -1;
}

#define porter_acc_wait(queue) ((void)(queue), porter_acc_wait_all())
#define porter_acc_wait_async(queue, waiting) ((void)(waiting), porter_acc_wait(queue))
#define porter_acc_wait_device(queue, device) ((void)(device), porter_acc_wait(queue))
#define porter_acc_wait_device_async(queue, waiting, device) ((void)(device), porter_acc_wait_async(queue, waiting))
#define porter_acc_wait_all_async(waiting) porter_acc_wait(waiting)
#define porter_acc_wait_all_device(device) porter_acc_wait(device)
#define porter_acc_wait_all_device_async(waiting, device) porter_acc_wait_device(waiting, device)
#define porter_acc_wait_any_device(count, queues, device) ((void)(device), porter_acc_wait_any(count, queues))
#define porter_acc_async_wait(queue) porter_acc_wait(queue)
#define porter_acc_async_wait_all() porter_acc_wait_all()
#define porter_acc_async_test(queue) (porter_acc_wait(queue), 1)
#define porter_acc_async_test_device(queue, device) (porter_acc_wait_device(queue, device), 1)
#define porter_acc_async_test_all() (porter_acc_wait_all(), 1)
#define porter_acc_async_test_all_device(device) (porter_acc_wait(device), 1)
