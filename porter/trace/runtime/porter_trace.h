/* Written by `porter trace`: the trace file, the choice of launches, and summaries of data.
   It includes no header, since the user's feature macros may come later. */
#ifndef PORTER_TRACE_H
#define PORTER_TRACE_H
#pragma GCC system_header
#ifdef __cplusplus
extern "C" {
#endif

#define PORTER_TRACE_FUNCTION static __inline__ __attribute__((unused))
#define PORTER_TRACE_SHARED __attribute__((weak, visibility("default")))
typedef long long porter_trace_word;
typedef __SIZE_TYPE__ porter_trace_size;

int porter_trace_c_mkdir(const char *, unsigned) __asm__("mkdir");
int porter_trace_c_creat(const char *, unsigned) __asm__("creat");
long porter_trace_c_write(int, const void *, porter_trace_size) __asm__("write");
char *porter_trace_c_getenv(const char *) __asm__("getenv");
int porter_trace_c_atexit(void (*)(void)) __asm__("atexit");
int porter_trace_c_getpid(void) __asm__("getpid");
int porter_trace_c_yield(void) __asm__("sched_yield");
long long porter_trace_c_strtoll(const char *, char **, int) __asm__("strtoll");
int porter_trace_c_snprintf(char *, porter_trace_size, const char *, ...) __asm__("snprintf");
int porter_trace_c_dprintf(int, const char *, ...) __asm__("dprintf");
int porter_trace_c_omp_thread(void) __asm__("omp_get_thread_num") __attribute__((weak));

enum { /* kinds of record */
  PORTER_TRACE_START = 1, PORTER_TRACE_TEXT, PORTER_TRACE_PASSED, PORTER_TRACE_WATCHED, PORTER_TRACE_DATA,
  PORTER_TRACE_DONE, PORTER_TRACE_EXIT, PORTER_TRACE_FULL, PORTER_TRACE_NAME
};
enum { /* types of value */
  PORTER_TRACE_UNKNOWN, PORTER_TRACE_F32, PORTER_TRACE_F64, PORTER_TRACE_F16, PORTER_TRACE_BF16, PORTER_TRACE_I8,
  PORTER_TRACE_I16, PORTER_TRACE_I32, PORTER_TRACE_I64, PORTER_TRACE_U8, PORTER_TRACE_U16, PORTER_TRACE_U32
};
enum { PORTER_TRACE_VERSION = 1, PORTER_TRACE_POISON = 0x7b, PORTER_TRACE_MOST_SITES = 1 << 15 };

/* Fortran's recording code has this as a common block, so a program in both languages writes one trace. */
struct porter_trace_file {
  porter_trace_word opened, descriptor, room, fill, first_step, last_step, process;
};
PORTER_TRACE_SHARED struct porter_trace_file porter_trace_state;
struct porter_trace_tally {
  porter_trace_word site, steps, cost; /* of its dearest launch, in values summarised on a GPU */
};
PORTER_TRACE_SHARED struct porter_trace_tally porter_trace_tallies[PORTER_TRACE_MOST_SITES];
PORTER_TRACE_SHARED int porter_trace_busy;
PORTER_TRACE_SHARED int porter_trace_threads;
PORTER_TRACE_SHARED __thread int porter_trace_thread;
PORTER_TRACE_SHARED __thread int porter_trace_site;
PORTER_TRACE_SHARED __thread int porter_trace_watching;
PORTER_TRACE_SHARED __thread porter_trace_word porter_trace_cost;

/* `count` values, in runs of `width` that start `stride` bytes apart. */
struct porter_trace_values {
  const char *start;
  porter_trace_word count, width, stride;
  int type;
};

struct porter_trace_summary {
  porter_trace_word type, count, address, zeros, not_finite, digest;
  double sum, absolute, squares, weighted, least, greatest;
};

PORTER_TRACE_FUNCTION void porter_trace_lock(void) {
  while (__sync_lock_test_and_set(&porter_trace_busy, 1)) porter_trace_c_yield();
}

PORTER_TRACE_FUNCTION void porter_trace_unlock(void) { __sync_lock_release(&porter_trace_busy); }

/* One unbuffered write for each record, so that a crash loses none and threads do not mix theirs. */
PORTER_TRACE_FUNCTION void porter_trace_put(int kind, porter_trace_word value, const void *body, int bytes) {
  porter_trace_word record[66];
  struct porter_trace_file *file = &porter_trace_state;
  if (file->room <= 0) return;
  if (__sync_sub_and_fetch(&file->room, 16 + bytes) <= 0) kind = PORTER_TRACE_FULL, bytes = 0;
  record[0] = kind + ((porter_trace_word)porter_trace_thread << 8) + ((porter_trace_word)porter_trace_site << 32);
  record[1] = value;
  if (bytes) __builtin_memcpy(record + 2, body, bytes);
  if (porter_trace_c_write((int)file->descriptor, record, 16 + bytes) != 16 + bytes) {
    file->room = 0;
    porter_trace_c_dprintf(2, "porter trace: the trace cannot be written, and ends here\n");
  }
}

PORTER_TRACE_FUNCTION void porter_trace_put_text(int kind, const char *text) {
  int left = (int)__builtin_strlen(text);
  for (; left > 0; left -= 512, text += 512) porter_trace_put(kind, left < 512 ? left : 512, text, left < 512 ? left : 512);
}

PORTER_TRACE_FUNCTION void porter_trace_exit(void) {
  if (porter_trace_state.process == porter_trace_c_getpid()) porter_trace_put(PORTER_TRACE_EXIT, 0, 0, 0);
}

PORTER_TRACE_FUNCTION const char *porter_trace_setting(const char *name, const char *otherwise) {
  const char *value = porter_trace_c_getenv(name);
  return value && *value ? value : otherwise;
}

PORTER_TRACE_FUNCTION void porter_trace_read_settings(struct porter_trace_file *file) {
  char *rest;
  const char *steps = porter_trace_setting("PORTER_TRACE_STEPS", "0");
  const char *fill = porter_trace_setting("PORTER_TRACE_FILL", "zero");
  file->first_step = file->last_step = porter_trace_c_strtoll(steps, &rest, 10);
  if (*rest == '-') file->last_step = porter_trace_c_strtoll(rest + 1, &rest, 10);
  if (!__builtin_strcmp(steps, "all")) file->first_step = 1, file->last_step = 1LL << 62;
  else if (*rest) porter_trace_c_dprintf(2, "porter trace: PORTER_TRACE_STEPS must be all, N or N-M\n");
  if (!__builtin_strcmp(fill, "poison")) file->fill = PORTER_TRACE_POISON;
  else if (__builtin_strcmp(fill, "zero")) porter_trace_c_dprintf(2, "porter trace: PORTER_TRACE_FILL must be zero or poison\n");
  file->room = porter_trace_c_strtoll(porter_trace_setting("PORTER_TRACE_LIMIT", "64"), 0, 10) << 20;
  if (file->room <= 0) porter_trace_c_dprintf(2, "porter trace: PORTER_TRACE_LIMIT must be a number of MiB\n");
}

PORTER_TRACE_FUNCTION void porter_trace_open(void) {
  static const char *const ranks[] = {"SLURM_PROCID", "PALS_RANKID", "PMI_RANK", "PMIX_RANK", "OMPI_COMM_WORLD_RANK"};
  struct porter_trace_file *file = &porter_trace_state;
  const char *rank = "0";
  char path[4200];
  porter_trace_word header[2] = {0, PORTER_TRACE_VERSION};
  int each;
  if (file->opened) return;
  file->opened = 1;
  porter_trace_read_settings(file);
  for (each = 0; each < 5; each++) rank = porter_trace_setting(ranks[each], rank);
  porter_trace_c_snprintf(path, sizeof path, "%s/rank-%lld.trace", porter_trace_setting("PORTER_TRACE", "porter-trace"),
                          porter_trace_c_strtoll(rank, 0, 10));
  for (each = 1; path[each]; each++)
    if (path[each] == '/') path[each] = 0, porter_trace_c_mkdir(path, 0777), path[each] = '/';
  file->descriptor = porter_trace_c_creat(path, 0666);
  file->process = porter_trace_c_getpid();
  __builtin_memcpy(header, "PORTERTR", 8);
  if (porter_trace_c_write((int)file->descriptor, header, 16) != 16) {
    file->room = 0;
    porter_trace_c_dprintf(2, "porter trace: %s cannot be written\n", path);
  }
  porter_trace_put(PORTER_TRACE_START, file->fill, 0, 0);
  porter_trace_c_atexit(porter_trace_exit);
}

PORTER_TRACE_FUNCTION int porter_trace_fill(void) {
  porter_trace_lock();
  porter_trace_open();
  porter_trace_unlock();
  return (int)porter_trace_state.fill;
}

/* By default a site's first 16 steps, then 8 in each doubling; fewer of a dear site. Both runs must choose the same
   steps, so time plays no part, and each sparser choice is part of the denser ones. */
PORTER_TRACE_FUNCTION int porter_trace_is_chosen(porter_trace_word step, porter_trace_word cost) {
  int dense = cost > 1 << 26 ? 2 : cost > 1 << 24 ? 4 : 16;
  if (porter_trace_state.first_step) return porter_trace_state.first_step <= step && step <= porter_trace_state.last_step;
  while (step > dense && step % 2 == 0) step /= 2;
  return step <= dense;
}

PORTER_TRACE_FUNCTION struct porter_trace_tally *porter_trace_tally_of(int site) {
  struct porter_trace_tally *all = porter_trace_tallies;
  int slot = site % PORTER_TRACE_MOST_SITES, tries = PORTER_TRACE_MOST_SITES;
  while (all[slot].site && all[slot].site != site && --tries) slot = (slot + 1) % PORTER_TRACE_MOST_SITES;
  if (all[slot].site != site) all[slot].site = site, all[slot].steps = all[slot].cost = 0;
  return &all[slot];
}

/* Says in the trace that a site is about to run. The result is whether its data are to be summarised. */
PORTER_TRACE_FUNCTION int porter_trace_begin(int site, const char *description) {
  porter_trace_word step;
  struct porter_trace_tally *tally;
  porter_trace_lock();
  porter_trace_open();
  if (!porter_trace_thread) {
    int in_team = porter_trace_c_omp_thread ? porter_trace_c_omp_thread() : 0;
    porter_trace_thread = in_team ? 1 + in_team : 1 + 4096 * (porter_trace_threads++ % 4096);
  }
  tally = porter_trace_tally_of(site);
  step = ++tally->steps;
  porter_trace_cost = 0;
  porter_trace_site = site;
  if (step == 1) porter_trace_put_text(PORTER_TRACE_TEXT, description);
  porter_trace_unlock();
  porter_trace_watching = porter_trace_state.room > 0 && porter_trace_is_chosen(step, tally->cost);
  porter_trace_put(porter_trace_watching ? PORTER_TRACE_WATCHED : PORTER_TRACE_PASSED, step, 0, 0);
  return porter_trace_watching;
}

PORTER_TRACE_FUNCTION int porter_trace_done(porter_trace_word status) {
  struct porter_trace_tally *tally;
  if (!porter_trace_watching && !status) return 0;
  tally = porter_trace_tally_of(porter_trace_site);
  if (porter_trace_cost > tally->cost) tally->cost = porter_trace_cost;
  porter_trace_put(PORTER_TRACE_DONE, status, 0, 0);
  return porter_trace_watching = 0;
}

#define PORTER_TRACE_BYTES_OF(type) ((int)(0x421842122840LL >> 4 * (type)) & 15)
#define PORTER_TRACE_31_BITS 0x7fffffffLL
#define PORTER_TRACE_SCRAMBLED(number, factor) (((number) * (factor)) & PORTER_TRACE_31_BITS)

/* The variables that PORTER_TRACE_ADD sums into. They are apart so that a directive can reduce them. */
#define PORTER_TRACE_SUMS \
  porter_trace_word pt_zeros = 0, pt_not_finite = 0, pt_digest = 0; \
  double pt_sum = 0, pt_absolute = 0, pt_squares = 0, pt_weighted = 0, pt_least = 1e300, pt_greatest = -1e300

#define PORTER_TRACE_KEEP_SUMS(summary) \
  (summary)->zeros += pt_zeros, (summary)->not_finite += pt_not_finite, (summary)->digest += pt_digest, \
  (summary)->sum += pt_sum, (summary)->absolute += pt_absolute, (summary)->squares += pt_squares, \
  (summary)->weighted += pt_weighted, (summary)->least = pt_least < (summary)->least ? pt_least : (summary)->least, \
  (summary)->greatest = pt_greatest > (summary)->greatest ? pt_greatest : (summary)->greatest

/* Poison counts as zero, so that elements which nothing wrote look the same under both fills. */
#define PORTER_TRACE_READ(c_type, poison) (*(const c_type *)pt_at == (c_type)(poison) ? 0 : *(const c_type *)pt_at)

/* Adds the value at an address. Its weight depends on its position, which shows values in the wrong places. */
#define PORTER_TRACE_ADD(address, type, position) { \
    const char *pt_at = (address); \
    porter_trace_word pt_integer = 0, pt_hash = PORTER_TRACE_SCRAMBLED(((position) + 1) & PORTER_TRACE_31_BITS, 1327217885LL); \
    double pt_value, pt_size; \
    pt_hash = PORTER_TRACE_SCRAMBLED(pt_hash ^ (pt_hash >> 15), 739982445LL); \
    if ((type) == PORTER_TRACE_F64) pt_value = PORTER_TRACE_READ(double, 6.5386757613253666e+286); \
    else if ((type) == PORTER_TRACE_F32) pt_value = PORTER_TRACE_READ(float, 1.30577099e+36f); \
    else if ((type) < PORTER_TRACE_I8) { \
      int pt_bits = PORTER_TRACE_READ(unsigned short, 0x7b7b); \
      union { unsigned pt_bits; float pt_real; } pt_wide; \
      pt_wide.pt_bits = (type) == PORTER_TRACE_BF16 ? (unsigned)pt_bits << 16 : (pt_bits & 0x8000u) << 16 | (pt_bits & 0x7fffu) << 13; \
      pt_value = (type) == PORTER_TRACE_BF16 ? pt_wide.pt_real : (pt_bits & 0x7c00) == 0x7c00 ? 1e300 : pt_wide.pt_real * 5192296858534827628530496329220096.0; \
    } else { \
      if ((type) == PORTER_TRACE_I32) pt_integer = PORTER_TRACE_READ(int, 0x7b7b7b7b); \
      else if ((type) == PORTER_TRACE_U32) pt_integer = PORTER_TRACE_READ(unsigned, 0x7b7b7b7b); \
      else if ((type) == PORTER_TRACE_I64) pt_integer = PORTER_TRACE_READ(long long, 0x7b7b7b7b7b7b7b7bLL); \
      else if ((type) == PORTER_TRACE_I16) pt_integer = PORTER_TRACE_READ(short, 0x7b7b); \
      else if ((type) == PORTER_TRACE_U16) pt_integer = PORTER_TRACE_READ(unsigned short, 0x7b7b); \
      else if ((type) == PORTER_TRACE_I8) pt_integer = PORTER_TRACE_READ(signed char, 0x7b); \
      else pt_integer = PORTER_TRACE_READ(unsigned char, 0x7b); \
      pt_digest += PORTER_TRACE_SCRAMBLED(pt_integer & PORTER_TRACE_31_BITS, pt_hash | 1) + ((pt_integer >> 62) & 3) + \
                   PORTER_TRACE_SCRAMBLED((pt_integer >> 31) & PORTER_TRACE_31_BITS, (pt_hash >> 1) | 1); \
      pt_value = (double)pt_integer; \
    } \
    pt_size = __builtin_fabs(pt_value); \
    if (pt_size < 1e140) { \
      pt_zeros += pt_size == 0; \
      pt_sum += pt_value; \
      pt_absolute += pt_size; \
      pt_squares += pt_value * pt_value; \
      pt_weighted += pt_value * ((int)pt_hash * (1.0 / 1073741824) - 1); \
      pt_least = pt_value < pt_least ? pt_value : pt_least; \
      pt_greatest = pt_value > pt_greatest ? pt_value : pt_greatest; \
    } else pt_not_finite++; \
  }

#define PORTER_TRACE_OFFSET(index, width, stride, bytes) \
  ((stride) == (width) * (bytes) ? (index) * (bytes) : (index) / (width) * (stride) + (index) % (width) * (bytes))

PORTER_TRACE_FUNCTION struct porter_trace_summary porter_trace_empty(int type, const void *address) {
  struct porter_trace_summary summary = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1e300, -1e300};
  summary.type = type;
  summary.address = (porter_trace_word)(porter_trace_size)address;
  return summary;
}

PORTER_TRACE_FUNCTION void porter_trace_add_on_host(struct porter_trace_summary *summary, struct porter_trace_values values) {
  PORTER_TRACE_SUMS;
  porter_trace_word each, before = summary->count, bytes = PORTER_TRACE_BYTES_OF(values.type);
  int is_dense = values.stride == values.width * bytes;
  if (is_dense && values.type == PORTER_TRACE_F64)
    for (each = 0; each < values.count; each++) PORTER_TRACE_ADD(values.start + 8 * each, PORTER_TRACE_F64, before + each)
  else if (is_dense && values.type == PORTER_TRACE_F32)
    for (each = 0; each < values.count; each++) PORTER_TRACE_ADD(values.start + 4 * each, PORTER_TRACE_F32, before + each)
  else
    for (each = 0; each < values.count; each++)
      PORTER_TRACE_ADD(values.start + PORTER_TRACE_OFFSET(each, values.width, values.stride, bytes), values.type, before + each)
  PORTER_TRACE_KEEP_SUMS(summary);
  summary->count += values.count;
  porter_trace_cost += 1024 * values.count; /* a core is that much slower than a GPU */
}

PORTER_TRACE_FUNCTION void porter_trace_put_summary(int variable, struct porter_trace_summary summary) {
  porter_trace_cost += summary.count + (1 << 20); /* starting on one takes as long as a million values */
  porter_trace_put(PORTER_TRACE_DATA, variable, &summary, sizeof summary);
}

#ifdef __cplusplus
}
#endif
#endif
