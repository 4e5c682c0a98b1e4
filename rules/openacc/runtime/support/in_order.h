/* An asynchronous call waits for the work ahead of it, and then runs at once. */
static inline void porter_acc_finish(int queue) {
  (void)queue;
#pragma omp taskwait
}
#define PORTER_ACC_IN_ORDER(queue, call) (porter_acc_finish(queue), (void)(call))
