/* Written by `porter trace`: finds and records the data of OpenACC and OpenMP directives in C and C++.
   porter_trace_device.h, at the end of each file, has the part that uses directives itself. */
#ifndef PORTER_TRACE_REGIONS_H
#define PORTER_TRACE_REGIONS_H
#pragma GCC system_header
#include "porter_trace.h"

/* A type's code, plus PORTER_TRACE_PAIR for a complex number. */
enum { PORTER_TRACE_PAIR = 16 };
#ifdef __cplusplus
extern "C++" {
template <class Value> struct porter_trace_plain { enum { type = 0 }; };
#define PORTER_TRACE_PLAIN(c_type, code) template <> struct porter_trace_plain<c_type> { enum { type = code }; };
PORTER_TRACE_PLAIN(float, PORTER_TRACE_F32) PORTER_TRACE_PLAIN(double, PORTER_TRACE_F64)
PORTER_TRACE_PLAIN(bool, PORTER_TRACE_U8) PORTER_TRACE_PLAIN(char, PORTER_TRACE_I8)
PORTER_TRACE_PLAIN(signed char, PORTER_TRACE_I8) PORTER_TRACE_PLAIN(unsigned char, PORTER_TRACE_U8)
PORTER_TRACE_PLAIN(short, PORTER_TRACE_I16) PORTER_TRACE_PLAIN(unsigned short, PORTER_TRACE_U16)
PORTER_TRACE_PLAIN(int, PORTER_TRACE_I32) PORTER_TRACE_PLAIN(unsigned, PORTER_TRACE_U32)
PORTER_TRACE_PLAIN(long, PORTER_TRACE_I64) PORTER_TRACE_PLAIN(unsigned long, PORTER_TRACE_I64)
PORTER_TRACE_PLAIN(long long, PORTER_TRACE_I64) PORTER_TRACE_PLAIN(unsigned long long, PORTER_TRACE_I64)
template <class Value> int porter_trace_type(const volatile Value *, long) { return porter_trace_plain<Value>::type; }
template <class Value> auto porter_trace_type(const Value *value, int) -> decltype(value->imag(), 0) {
  int part = porter_trace_plain<decltype(+value->imag())>::type;
  return part ? part + PORTER_TRACE_PAIR : 0;
}
}
#define PORTER_TRACE_TYPE(...) porter_trace_type((__typeof__(__VA_ARGS__) *)0, 0)
extern "C" {
#else
#define PORTER_TRACE_TYPE(...) (__extension__ _Generic((__VA_ARGS__), \
    float: PORTER_TRACE_F32, double: PORTER_TRACE_F64, float _Complex: PORTER_TRACE_F32 + PORTER_TRACE_PAIR, \
    double _Complex: PORTER_TRACE_F64 + PORTER_TRACE_PAIR, _Bool: PORTER_TRACE_U8, char: PORTER_TRACE_I8, \
    signed char: PORTER_TRACE_I8, unsigned char: PORTER_TRACE_U8, short: PORTER_TRACE_I16, \
    unsigned short: PORTER_TRACE_U16, int: PORTER_TRACE_I32, unsigned: PORTER_TRACE_U32, long: PORTER_TRACE_I64, \
    unsigned long: PORTER_TRACE_I64, long long: PORTER_TRACE_I64, unsigned long long: PORTER_TRACE_I64, default: 0))
#endif

void *porter_trace_c_tsearch(const void *, void **, int (*)(const void *, const void *)) __asm__("tsearch");
void *porter_trace_c_tfind(const void *, void **, int (*)(const void *, const void *)) __asm__("tfind");
void *porter_trace_c_tdelete(const void *, void **, int (*)(const void *, const void *)) __asm__("tdelete");
void *porter_trace_c_calloc(porter_trace_size, porter_trace_size) __asm__("calloc");
void *porter_trace_c_realloc(void *, porter_trace_size) __asm__("realloc");
void porter_trace_c_free(void *) __asm__("free");

static int porter_trace_has_device(void);
static char *porter_trace_on_device(const char *host); /* null unless the device has a copy of its own */
static void porter_trace_add_on_device(struct porter_trace_summary *summary, struct porter_trace_values values);
static void porter_trace_fill_device(char *device, porter_trace_word bytes, int fill);
static void porter_trace_hold(const char *host, porter_trace_word bytes);
static void porter_trace_bring_back(const char *host, porter_trace_word bytes);
static void porter_trace_wait(void);

enum { /* what a directive does with a variable */
  PORTER_TRACE_WRITES = 1, PORTER_TRACE_WRITES_DEVICE, PORTER_TRACE_WRITES_HOST, PORTER_TRACE_COPIES_IN, PORTER_TRACE_CREATES,
  PORTER_TRACE_HOLDS, PORTER_TRACE_RELEASES, PORTER_TRACE_DELETES, PORTER_TRACE_UPDATES_DEVICE, PORTER_TRACE_UPDATES_HOST
};

struct porter_trace_range {
  const char *start;
  porter_trace_word bytes, references;
  int is_device_memory;
};

/* A variable of a data directive that has begun and not ended. */
struct porter_trace_entry {
  struct porter_trace_entry *outer;
  const char *start;
  porter_trace_word bytes;
  int site, action, variable, type, is_new, was_absent, is_settled;
};

PORTER_TRACE_SHARED void *porter_trace_mapped;
PORTER_TRACE_SHARED void *porter_trace_allocated;
PORTER_TRACE_SHARED __thread struct porter_trace_entry *porter_trace_entries;

PORTER_TRACE_FUNCTION int porter_trace_order(const void *first, const void *second) {
  const struct porter_trace_range *left = (const struct porter_trace_range *)first, *right = (const struct porter_trace_range *)second;
  return left->start + left->bytes <= right->start ? -1 : right->start + right->bytes <= left->start;
}

/* The range that overlaps some bytes, after `change` is added to its references. It has no start if there is none. */
PORTER_TRACE_FUNCTION struct porter_trace_range porter_trace_count(void **ranges, const void *start, porter_trace_word bytes,
                                                                   porter_trace_word change, int is_device_memory) {
  struct porter_trace_range wanted = {0, 0, 0, 0}, result = {0, 0, 0, 0}, **found, *range;
  wanted.start = (const char *)start, wanted.bytes = bytes, wanted.is_device_memory = is_device_memory;
  if (!start || bytes <= 0) return result;
  porter_trace_lock();
  found = (struct porter_trace_range **)porter_trace_c_tfind(&wanted, ranges, porter_trace_order);
  range = found ? *found : 0;
  if (!range && change > 0 && (range = (struct porter_trace_range *)porter_trace_c_calloc(1, sizeof wanted)) != 0) {
    *range = wanted;
    porter_trace_c_tsearch(range, ranges, porter_trace_order);
  }
  if (range) {
    range->references += change;
    result = *range;
    if (range->references <= 0) porter_trace_c_tdelete(range, ranges, porter_trace_order), porter_trace_c_free(range);
  }
  porter_trace_unlock();
  return result;
}

PORTER_TRACE_FUNCTION void *porter_trace_allocation(void *start, porter_trace_size bytes, int is_device_memory) {
  while (porter_trace_count(&porter_trace_allocated, start, bytes, -1, 0).start) continue; /* freed out of sight */
  porter_trace_count(&porter_trace_allocated, start, bytes, 1, is_device_memory);
  if (start && is_device_memory) porter_trace_fill_device((char *)start, bytes, porter_trace_fill());
  return start;
}

PORTER_TRACE_FUNCTION void *porter_trace_freed(const void *start) {
  porter_trace_count(&porter_trace_allocated, start, 1, -1, 0);
  return (void *)start;
}

PORTER_TRACE_FUNCTION void *porter_trace_calloc(porter_trace_size count, porter_trace_size bytes) {
  return porter_trace_allocation(porter_trace_c_calloc(count, bytes), count * bytes, 0);
}

PORTER_TRACE_FUNCTION void *porter_trace_malloc(porter_trace_size bytes) { return porter_trace_calloc(bytes, 1); }

PORTER_TRACE_FUNCTION void *porter_trace_realloc(void *old, porter_trace_size bytes) {
  return porter_trace_allocation(porter_trace_c_realloc(porter_trace_freed(old), bytes), bytes, 0);
}

/* For other allocators, whose size is an argument: porter_trace_sized(allocate(porter_trace_asks(n)), on_device). */
PORTER_TRACE_SHARED __thread porter_trace_size porter_trace_asked;
PORTER_TRACE_FUNCTION porter_trace_size porter_trace_asks(porter_trace_size amount) { return porter_trace_asked = amount; }
PORTER_TRACE_FUNCTION void *porter_trace_sized(void *start, int is_device_memory) {
  if (start && !is_device_memory) __builtin_memset(start, 0, porter_trace_asked);
  return porter_trace_allocation(start, porter_trace_asked, is_device_memory);
}

/* `whole` is what the variable's type or its clause says; it has no bytes if neither does. */
PORTER_TRACE_FUNCTION struct porter_trace_range porter_trace_extent(const char *pointer, struct porter_trace_range whole, int is_exact) {
  struct porter_trace_range range = porter_trace_count(&porter_trace_mapped, whole.start, whole.bytes ? whole.bytes : 1, 0, 0);
  if (range.start && is_exact) {
    const char *end = range.start + range.bytes < whole.start + whole.bytes ? range.start + range.bytes : whole.start + whole.bytes;
    range.start = range.start > whole.start ? range.start : whole.start;
    range.bytes = end - range.start;
  }
  if (!range.start && !is_exact) {
    struct porter_trace_range block = porter_trace_count(&porter_trace_allocated, pointer, 1, 0, 0);
    /* A section may have been mapped that starts behind the pointer. */
    if (block.start) range = porter_trace_count(&porter_trace_mapped, pointer, block.start + block.bytes - pointer, 0, 0);
    if (!range.start) range = block;
  }
  return range.start ? range : whole;
}

/* How many elements of `stride` bytes the host can read from `start` on. */
PORTER_TRACE_FUNCTION porter_trace_word porter_trace_elements(const volatile void *start, struct porter_trace_range whole, int is_exact,
                                                              porter_trace_word stride) {
  struct porter_trace_range range = porter_trace_extent((const char *)start, whole, is_exact);
  return !start || range.is_device_memory ? 0 : (range.start + range.bytes - (const char *)start) / stride;
}

/* Adds the copy that the directive worked on. The result is false if that cannot be read. */
PORTER_TRACE_FUNCTION int porter_trace_add(struct porter_trace_summary *summary, int action, struct porter_trace_values values,
                                           int is_device_memory) {
  const char *last = values.start + PORTER_TRACE_OFFSET(values.count - 1, values.width, values.stride, PORTER_TRACE_BYTES_OF(values.type));
  int wants_host = action == PORTER_TRACE_WRITES_HOST || action == PORTER_TRACE_UPDATES_HOST;
  const char *device = is_device_memory ? values.start : wants_host ? 0 : porter_trace_on_device(values.start);
  if (device && !is_device_memory && porter_trace_on_device(last) != device + (last - values.start)) return 0;
  if (!device && !wants_host && porter_trace_on_device(last)) return 0;
  if (device) values.start = device;
  (device ? porter_trace_add_on_device : porter_trace_add_on_host)(summary, values);
  return 1;
}

PORTER_TRACE_FUNCTION void porter_trace_record(int action, int variable, const void *start, porter_trace_word bytes, int type) {
  struct porter_trace_summary summary = porter_trace_empty(type % PORTER_TRACE_PAIR, start);
  struct porter_trace_values values = {0, 0, 1, 0, 0};
  if (!porter_trace_watching || !type || !start || bytes <= 0) return;
  values.start = (const char *)start, values.type = (int)summary.type;
  values.stride = PORTER_TRACE_BYTES_OF(values.type), values.count = bytes / values.stride;
  if (porter_trace_add(&summary, action, values, 0)) porter_trace_put_summary(variable, summary);
}

/* What a region wrote through `pointer`: in each element of `stride` bytes, `run` bytes of values from `offset` on. */
struct porter_trace_shape {
  porter_trace_word stride, offset, run;
  int type;
};

PORTER_TRACE_FUNCTION struct porter_trace_shape porter_trace_shaped(porter_trace_word stride, porter_trace_word offset,
                                                                    porter_trace_word run, int type) {
  struct porter_trace_shape shape;
  shape.stride = stride, shape.offset = offset, shape.run = run, shape.type = type % PORTER_TRACE_PAIR;
  return shape;
}

PORTER_TRACE_FUNCTION struct porter_trace_range porter_trace_span(const volatile void *start, porter_trace_word bytes) {
  struct porter_trace_range range = {0, 0, 0, 0};
  range.start = (const char *)start, range.bytes = start && bytes > 0 ? bytes : 0;
  return range;
}

/* `depth` counts the tables of pointers between `pointer` and the values. */
PORTER_TRACE_FUNCTION int porter_trace_add_written(struct porter_trace_summary *summary, int action, const char *pointer,
                                                   struct porter_trace_range whole, int is_exact, int depth, struct porter_trace_shape shape) {
  struct porter_trace_range range = porter_trace_extent(pointer, whole, is_exact);
  struct porter_trace_values values;
  porter_trace_word each, stride = depth ? (porter_trace_word)sizeof pointer : shape.stride;
  porter_trace_word skipped = ((pointer - range.start) % stride + stride) % stride, elements = (range.bytes - skipped) / stride;
  if (elements <= 0 || (depth && range.is_device_memory)) return 0;
  if (depth) {
    const char *const *rows = (const char *const *)(range.start + skipped);
    for (each = 0; each < elements; each++) {
      /* Rows that lie in one block are added once, with the block. */
      struct porter_trace_range row = porter_trace_span(rows[each], 0);
      if (each && rows[each] && porter_trace_extent(rows[each], row, 0).start == porter_trace_extent(rows[each - 1], porter_trace_span(rows[each - 1], 0), 0).start) continue;
      if (rows[each] && !porter_trace_add_written(summary, action, rows[each], row, 0, depth - 1, shape)) return 0;
    }
    return 1;
  }
  values.start = range.start + skipped + shape.offset, values.type = shape.type, values.stride = stride;
  values.width = shape.run / PORTER_TRACE_BYTES_OF(shape.type), values.count = elements * values.width;
  if (!summary->count) summary->address = (porter_trace_word)(porter_trace_size)values.start;
  return porter_trace_add(summary, action, values, range.is_device_memory);
}

PORTER_TRACE_FUNCTION int porter_trace_written(int action, int variable, const volatile void *start, struct porter_trace_range whole,
                                               int is_exact, int depth, struct porter_trace_shape shape) {
  const char *pointer = (const char *)start;
  struct porter_trace_summary summary = porter_trace_empty(shape.type, pointer);
  if (!pointer) return 0;
  /* Its clause does not copy it back, so it is gone unless something else keeps it on the device. */
  if (action == PORTER_TRACE_WRITES_DEVICE && porter_trace_has_device() && !porter_trace_on_device(whole.start)) return 0;
  if (!shape.type || !porter_trace_add_written(&summary, action, pointer, whole, is_exact, depth, shape))
    summary = porter_trace_empty(PORTER_TRACE_UNKNOWN, pointer);
  porter_trace_put_summary(variable, summary);
  return 0;
}

/* Before a directive that maps a variable. */
PORTER_TRACE_FUNCTION int porter_trace_enters(int action, int variable, struct porter_trace_range range, int type) {
  struct porter_trace_entry *entry;
  if (!range.bytes || (entry = (struct porter_trace_entry *)porter_trace_c_calloc(1, sizeof *entry)) == 0) return 0;
  entry->outer = porter_trace_entries, entry->start = range.start, entry->bytes = range.bytes;
  entry->site = porter_trace_site, entry->action = action, entry->variable = variable, entry->type = type;
  entry->is_new = porter_trace_count(&porter_trace_mapped, range.start, range.bytes, 1, 0).references == 1;
  entry->was_absent = entry->is_new && type && porter_trace_has_device() && !porter_trace_on_device(range.start) &&
                      !porter_trace_on_device(range.start + range.bytes - 1);
  if (action == PORTER_TRACE_HOLDS && entry->was_absent) porter_trace_hold(range.start, range.bytes);
  porter_trace_entries = entry;
  return 0;
}

/* After it: fills what is fresh, and records what the first region will find there. */
PORTER_TRACE_FUNCTION int porter_trace_entered(int is_structured) {
  struct porter_trace_entry *entry = porter_trace_entries;
  while (entry && !entry->is_settled) {
    struct porter_trace_entry *outer = entry->outer;
    int needs_fill = entry->was_absent && entry->action != PORTER_TRACE_COPIES_IN;
    if (needs_fill || (entry->is_new && porter_trace_watching)) porter_trace_wait();
    if (needs_fill && porter_trace_on_device(entry->start))
      porter_trace_fill_device(porter_trace_on_device(entry->start), entry->bytes, porter_trace_fill());
    if (entry->is_new) porter_trace_record(entry->action, entry->variable, entry->start, entry->bytes, entry->type);
    entry->is_settled = is_structured;
    if (!is_structured) porter_trace_c_free(entry), porter_trace_entries = outer;
    entry = outer;
  }
  return porter_trace_done(0);
}

/* After a directive that unmaps a variable: records the host's copy, if the device has let go of its own. */
PORTER_TRACE_FUNCTION int porter_trace_exits(int action, int variable, struct porter_trace_range range, int type) {
  porter_trace_word change = action == PORTER_TRACE_DELETES ? -(1LL << 40) : -1;
  struct porter_trace_range known = porter_trace_count(&porter_trace_mapped, range.start, range.bytes ? range.bytes : 1, change, 0);
  if (!known.start || known.references > 0 || !porter_trace_watching) return 0;
  porter_trace_wait();
  if (!porter_trace_on_device(range.start)) porter_trace_record(PORTER_TRACE_UPDATES_HOST, variable, range.start, range.bytes, type);
  return 0;
}

/* At the end of the construct that began at `site`. Its variables may have other values by now. */
PORTER_TRACE_FUNCTION int porter_trace_leaves(int site) {
  struct porter_trace_entry *entry;
  while ((entry = porter_trace_entries) != 0 && entry->site == site) {
    if (entry->action == PORTER_TRACE_HOLDS) {
      porter_trace_count(&porter_trace_mapped, entry->start, entry->bytes, -1, 0);
      if (entry->was_absent) porter_trace_wait(), porter_trace_bring_back(entry->start, entry->bytes);
    } else porter_trace_exits(PORTER_TRACE_RELEASES, entry->variable, porter_trace_span(entry->start, entry->bytes), entry->type);
    porter_trace_entries = entry->outer;
    porter_trace_c_free(entry);
  }
  return 0;
}

PORTER_TRACE_FUNCTION int porter_trace_updates(int action, int variable, struct porter_trace_range range, int type) {
  porter_trace_record(action, variable, range.start, range.bytes, type);
  return 0;
}

/* After a launch: whether its data are to be summarised, in which case they are complete. */
PORTER_TRACE_FUNCTION int porter_trace_finished(void) {
  if (porter_trace_watching) porter_trace_wait();
  return porter_trace_watching;
}

#ifdef __cplusplus
}
extern "C++" {
template <class Value> Value *porter_trace_new(Value *start) {
  return (Value *)porter_trace_allocation((void *)start, porter_trace_asked * sizeof(Value), 0);
}
template <class Value> Value *porter_trace_deleted(Value *start) { return (Value *)porter_trace_freed(start); }
}
#endif
#endif
