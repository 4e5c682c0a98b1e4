/* Written by `porter trace`: the part of porter_trace_regions.h that uses directives.
   It ends each file, since `omp requires` must come before them. The prefix pt_ keeps the user's macros away. */
#ifndef PORTER_TRACE_DEVICE_H
#define PORTER_TRACE_DEVICE_H
#pragma GCC system_header
#pragma push_macro("count")
#pragma push_macro("width")
#pragma push_macro("stride")
#pragma push_macro("type")
#pragma push_macro("start")
#pragma push_macro("sum")
#pragma push_macro("min")
#pragma push_macro("max")
#undef count
#undef width
#undef stride
#undef type
#undef start
#undef sum
#undef min
#undef max
#ifdef __cplusplus
extern "C" {
#endif

#if defined(PORTER_TRACE_OPENACC) && defined(_OPENACC)
#define PORTER_TRACE_ACC(...) _Pragma(#__VA_ARGS__)
#define PORTER_TRACE_OMP(...)
int porter_trace_c_is_present(void *, porter_trace_size) __asm__("acc_is_present");
#define PORTER_TRACE_IS_PRESENT(pt_host) porter_trace_c_is_present(pt_host, 1)
#elif defined(PORTER_TRACE_OPENMP) && defined(_OPENMP)
#define PORTER_TRACE_ACC(...)
#define PORTER_TRACE_OMP(...) _Pragma(#__VA_ARGS__)
int porter_trace_c_is_present(const void *, int) __asm__("omp_target_is_present");
int porter_trace_c_default_device(void) __asm__("omp_get_default_device");
#define PORTER_TRACE_IS_PRESENT(pt_host) porter_trace_c_is_present(pt_host, porter_trace_c_default_device())
#else
#define PORTER_TRACE_ACC(...)
#define PORTER_TRACE_OMP(...)
#define PORTER_TRACE_IS_PRESENT(pt_host) 0
#endif

static __attribute__((unused)) char *porter_trace_on_device(const char *pt_host) {
  char *pt_pointer = (char *)pt_host, *pt_device = 0;
  if (!pt_host || !PORTER_TRACE_IS_PRESENT(pt_pointer)) return 0;
  PORTER_TRACE_ACC(acc host_data use_device(pt_pointer))
  PORTER_TRACE_OMP(omp target data use_device_ptr(pt_pointer))
  { pt_device = pt_pointer; }
  return pt_device == pt_host ? 0 : pt_device;
}

static __attribute__((unused)) int porter_trace_has_device(void) {
  static int pt_answer = -1;
  if (pt_answer < 0) {
    char pt_probe[8];
    PORTER_TRACE_ACC(acc data create(pt_probe))
    PORTER_TRACE_OMP(omp target data map(alloc: pt_probe))
    { pt_answer = porter_trace_on_device(pt_probe) != 0; }
  }
  return pt_answer;
}

static __attribute__((unused)) void porter_trace_add_on_device(struct porter_trace_summary *pt_summary, struct porter_trace_values pt_values) {
  PORTER_TRACE_SUMS;
  const char *pt_start = pt_values.start;
  porter_trace_word pt_each, pt_count = pt_values.count, pt_width = pt_values.width, pt_stride = pt_values.stride;
  porter_trace_word pt_before = pt_summary->count, pt_bytes = PORTER_TRACE_BYTES_OF(pt_values.type);
  int pt_type = pt_values.type;
  PORTER_TRACE_ACC(acc parallel loop deviceptr(pt_start) reduction(min: pt_least) reduction(max: pt_greatest)
                   reduction(+: pt_zeros, pt_not_finite, pt_digest, pt_sum, pt_absolute, pt_squares, pt_weighted))
  PORTER_TRACE_OMP(omp target teams distribute parallel for is_device_ptr(pt_start) reduction(min: pt_least) reduction(max: pt_greatest)
                   reduction(+: pt_zeros, pt_not_finite, pt_digest, pt_sum, pt_absolute, pt_squares, pt_weighted))
  for (pt_each = 0; pt_each < pt_count; pt_each++)
    PORTER_TRACE_ADD(pt_start + PORTER_TRACE_OFFSET(pt_each, pt_width, pt_stride, pt_bytes), pt_type, pt_before + pt_each)
  PORTER_TRACE_KEEP_SUMS(pt_summary);
  pt_summary->count += pt_count;
}

static __attribute__((unused)) void porter_trace_fill_device(char *pt_device, porter_trace_word pt_bytes, int pt_fill) {
  porter_trace_word pt_each;
  PORTER_TRACE_ACC(acc parallel loop deviceptr(pt_device))
  PORTER_TRACE_OMP(omp target teams distribute parallel for is_device_ptr(pt_device))
  for (pt_each = 0; pt_each < pt_bytes; pt_each++) pt_device[pt_each] = (char)pt_fill;
}

static __attribute__((unused)) void porter_trace_hold(const char *pt_host, porter_trace_word pt_bytes) {
  char *pt_pointer = (char *)pt_host;
  PORTER_TRACE_ACC(acc enter data create(pt_pointer[0:pt_bytes]))
  PORTER_TRACE_OMP(omp target enter data map(alloc: pt_pointer[0:pt_bytes]))
}

static __attribute__((unused)) void porter_trace_bring_back(const char *pt_host, porter_trace_word pt_bytes) {
  char *pt_pointer = (char *)pt_host;
  PORTER_TRACE_ACC(acc exit data copyout(pt_pointer[0:pt_bytes]))
  PORTER_TRACE_OMP(omp target exit data map(from: pt_pointer[0:pt_bytes]))
}

static __attribute__((unused)) void porter_trace_wait(void) {
  PORTER_TRACE_ACC(acc wait)
  PORTER_TRACE_OMP(omp taskwait)
}

#ifdef __cplusplus
}
#endif
#pragma pop_macro("count")
#pragma pop_macro("width")
#pragma pop_macro("stride")
#pragma pop_macro("type")
#pragma pop_macro("start")
#pragma pop_macro("sum")
#pragma pop_macro("min")
#pragma pop_macro("max")
#endif
