/* cuBLAS's legacy API keeps a handle for each device, and the last error, behind the scenes.
   Weak definitions let every file that includes this share them. */
#ifdef PORTER_USES_HIPBLAS
enum { PORTER_BLAS_DEVICES = 64 };
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak)) hipblasHandle_t porter_blas_handles[PORTER_BLAS_DEVICES];
__attribute__((weak)) hipblasStatus_t porter_blas_error;
#ifdef __cplusplus
}
#endif

static inline hipblasHandle_t *porter_blas_slot(void) {
  int device = 0;
  (void)hipGetDevice(&device);
  return &porter_blas_handles[device % PORTER_BLAS_DEVICES];
}

static inline hipblasStatus_t porter_blas_init(void) {
  return *porter_blas_slot() ? HIPBLAS_STATUS_SUCCESS : hipblasCreate(porter_blas_slot());
}

static inline hipblasHandle_t porter_blas_handle(void) {
  (void)porter_blas_init();
  return *porter_blas_slot();
}

static inline hipblasStatus_t porter_blas_shutdown(void) {
  hipblasHandle_t handle = *porter_blas_slot();
  *porter_blas_slot() = 0;
  return handle ? hipblasDestroy(handle) : HIPBLAS_STATUS_SUCCESS;
}

static inline void porter_blas_record(hipblasStatus_t status) {
  if (status != HIPBLAS_STATUS_SUCCESS) porter_blas_error = status;
}

static inline hipblasStatus_t porter_blas_get_error(void) {
  hipblasStatus_t status = porter_blas_error;
  porter_blas_error = HIPBLAS_STATUS_SUCCESS;
  return status;
}

static inline hipblasStatus_t porter_blas_set_stream(hipStream_t stream) {
  return hipblasSetStream(porter_blas_handle(), stream);
}

static inline hipblasStatus_t porter_blas_alloc(int count, int size, void **pointer) {
  if (count <= 0 || size <= 0) return HIPBLAS_STATUS_INVALID_VALUE;
  return hipMalloc(pointer, (size_t)count * size) == hipSuccess ? HIPBLAS_STATUS_SUCCESS
                                                                : HIPBLAS_STATUS_ALLOC_FAILED;
}

static inline hipblasStatus_t porter_blas_free(void *pointer) {
  return hipFree(pointer) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR;
}

/* BLAS's option letters, in either case. */
static inline hipblasOperation_t porter_blas_operation(char letter) {
  return (letter | 32) == 'n' ? HIPBLAS_OP_N : (letter | 32) == 't' ? HIPBLAS_OP_T : HIPBLAS_OP_C;
}
static inline hipblasFillMode_t porter_blas_fill(char letter) {
  return (letter | 32) == 'u' ? HIPBLAS_FILL_MODE_UPPER : HIPBLAS_FILL_MODE_LOWER;
}
static inline hipblasSideMode_t porter_blas_side(char letter) {
  return (letter | 32) == 'l' ? HIPBLAS_SIDE_LEFT : HIPBLAS_SIDE_RIGHT;
}
static inline hipblasDiagType_t porter_blas_diagonal(char letter) {
  return (letter | 32) == 'u' ? HIPBLAS_DIAG_UNIT : HIPBLAS_DIAG_NON_UNIT;
}

/* The address of a copy that lives until the call returns. */
#ifdef __cplusplus
extern "C++" template <class T> inline T *porter_blas_address(T &&value) { return &value; }
#define PORTER_BLAS_SCALAR(type, value) porter_blas_address((type)(value))
#else
#define PORTER_BLAS_SCALAR(type, value) ((type[]){value})
#endif

/* The legacy trmm overwrites its last matrix; hipBLAS does so when given it as the output too. */
#define PORTER_BLAS_IN_PLACE(matrix, leading) matrix, leading, matrix, leading

#define PORTER_BLAS_CALL(routine, ...) porter_blas_record(hipblas##routine(porter_blas_handle(), __VA_ARGS__))
#define PORTER_BLAS_RESULT(type, routine, ...)              \
  __extension__({                                           \
    type porter_result;                                     \
    PORTER_BLAS_CALL(routine, __VA_ARGS__, &porter_result); \
    porter_result;                                          \
  })
#else
#define porter_blas_init cublasInit
#define porter_blas_shutdown cublasShutdown
#define porter_blas_get_error cublasGetError
#define porter_blas_set_stream cublasSetKernelStream
#define porter_blas_alloc cublasAlloc
#define porter_blas_free cublasFree
#define porter_blas_operation(letter) (letter)
#define porter_blas_fill(letter) (letter)
#define porter_blas_side(letter) (letter)
#define porter_blas_diagonal(letter) (letter)
#define PORTER_BLAS_SCALAR(type, value) (value)
#define PORTER_BLAS_IN_PLACE(matrix, leading) matrix, leading
#define PORTER_BLAS_CALL(routine, ...) cublas##routine(__VA_ARGS__)
#define PORTER_BLAS_RESULT(type, routine, ...) cublas##routine(__VA_ARGS__)
#endif
