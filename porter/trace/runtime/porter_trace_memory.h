/* Written by `porter trace`: follows pointers to their allocations on the GPU, and summarises those. */
#ifndef PORTER_TRACE_MEMORY_H
#define PORTER_TRACE_MEMORY_H
#pragma GCC system_header
#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

namespace porter_trace {

struct Block {
  const char *start;
  size_t bytes, pitch, row_bytes, number;
  const char *name;                       /* null if the program's own code did not allocate it */
  std::map<size_t, const Layout *> views; /* the types of the pointers into it, by offset */
};

inline bool driver_range(const char *pointer, const char *&start, size_t &bytes) {
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP__)
  return hipMemGetAddressRange((hipDeviceptr_t *)&start, &bytes, (hipDeviceptr_t)pointer) == hipSuccess;
#else
  /* Through the runtime, since the program may not link the driver's library. */
  static void *const function = [] {
    void *found = nullptr;
#if CUDART_VERSION >= 12050
    (void)cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", &found, 12000, cudaEnableDefault, nullptr);
#elif CUDART_VERSION >= 11030
    (void)cudaGetDriverEntryPoint("cuMemGetAddressRange", &found, cudaEnableDefault);
#endif
    return found;
  }();
  return function && ((int (*)(const char **, size_t *, const char *))function)(&start, &bytes, pointer) == 0;
#endif
}

struct Memory {
  std::mutex lock;
  std::map<const char *, Block> blocks;
  std::atomic<int> captures{0};
  size_t allocations = 0;
  std::map<int, int> instances; /* how many each site in a template has */
  /* Set by any file that a GPU compiler builds. Without one, data are summarised on the host. */
  bool (*add_on_device)(porter_trace_summary *, porter_trace_values) = nullptr;

  Block &add(Block block) {
    auto first = blocks.lower_bound(block.start);
    if (first != blocks.begin() && std::prev(first)->first + std::prev(first)->second.bytes > block.start) --first;
    blocks.erase(first, blocks.lower_bound(block.start + block.bytes));
    return blocks[block.start] = block;
  }

  void allocated(char *start, size_t bytes, size_t pitch, size_t row_bytes, const Layout *layout, const char *name) {
    /* The first wait is for an allocation in stream order, the second for streams that do not wait for the fill. */
    (void)PORTER_TRACE_API(DeviceSynchronize)();
    (void)PORTER_TRACE_API(Memset)(start, porter_trace_fill(), bytes);
    (void)PORTER_TRACE_API(DeviceSynchronize)();
    std::lock_guard<std::mutex> guard(lock);
    Block &block = add(Block{start, bytes, pitch, row_bytes, ++allocations, name, {}});
    if (layout && layout->size > 1) block.views[0] = layout;
  }

  Block *known(const char *pointer) {
    auto after = blocks.upper_bound(pointer);
    return after != blocks.begin() && pointer < std::prev(after)->first + std::prev(after)->second.bytes ? &std::prev(after)->second : nullptr;
  }

  /* The driver has the last word, since memory is allocated and freed in libraries too. */
  Block *find(const char *pointer) {
    const char *start = nullptr;
    size_t bytes = 0;
    if (!pointer || !driver_range(pointer, start, bytes)) return nullptr;
    Block *block = known(pointer);
    bool fits = block && start <= block->start && block->start + block->bytes <= start + bytes;
    if (fits && (block->start != start || bytes - block->bytes < 4096)) return block;
    return &add(Block{start, bytes, 0, 0, 0, nullptr, {}});
  }
};

inline __attribute__((visibility("default"))) Memory &memory() {
  static Memory *const shared = new Memory; /* never destroyed, since destructors launch kernels too */
  return *shared;
}

/* Writes the summaries of one call. */
class Recorder {
 public:
  void saw(const char *pointer, const Layout *layout) {
    Block *block = layout ? memory().find(pointer) : nullptr;
    /* Bytes are often a view of something else, which says more. */
    if (block && (layout->size > 1 || block->views.empty())) block->views[pointer - block->start] = layout;
  }

  void follow(int variable, const char *pointer, const Layout *layout, bool may_be_host_scalar) {
    if (Block *block = memory().find(pointer)) summarise(variable, *block, pointer, "");
    else if (may_be_host_scalar && pointer && layout) put(variable, "", pointer, layout->size, *layout, nullptr, false);
  }

  /* Any word of an object that points into an allocation is taken for a pointer. That also opens classes and lambdas. */
  void search(int variable, const char *object, size_t size, const Layout &layout, int depth = 0) {
    for (size_t start = 0; start + layout.size <= size; start += layout.size)
      for (const Pointer &member : layout.pointers) {
        const char *pointer;
        __builtin_memcpy(&pointer, object + start + member.offset, sizeof pointer);
        Block *block = memory().find(pointer);
        if (block && (!view_at(*block, pointer - block->start) || pointer != block->start)) saw(pointer, member.pointee());
      }
    for (size_t offset = 0; offset + sizeof(char *) <= size; offset += sizeof(char *)) {
      const char *pointer;
      __builtin_memcpy(&pointer, object + offset, sizeof pointer);
      Block *block = memory().known(pointer) ? memory().find(pointer) : nullptr;
      if (block) summarise(variable, *block, pointer, label(*block), depth + 1);
    }
  }

  void everything() {
    std::map<size_t, const char *> in_order;
    for (const auto &each : memory().blocks)
      if (each.second.name && *each.second.name) in_order[each.second.number] = each.first;
    for (const auto &each : in_order) {
      Block *block = memory().find(each.second);
      if (block && block->name) summarise(-1, *block, block->start, label(*block));
    }
  }

  void copied(const char *target, size_t bytes, const Layout *layout) {
    Block *block = memory().find(target);
    saw(target, layout);
    if (block && (!layout || layout->size == 1)) layout = view_at(*block, target - block->start);
    if (layout) put(0, "", target, bytes, *layout, nullptr, block != nullptr);
  }

 private:
  enum { most_blocks = 256, most_fields = 16, deepest = 3, most_searched_bytes = 1 << 16, least_bytes_for_a_kernel = 1 << 14 };

  /* The number tells apart the allocations of one line, and is the same in both runs. */
  static std::string label(const Block &block) {
    return std::string(block.name ? block.name : "") + "#" + std::to_string(block.number);
  }

  static const Layout *view_at(const Block &block, size_t offset) {
    auto after = block.views.upper_bound(offset);
    return after == block.views.begin() ? nullptr : std::prev(after)->second;
  }

  static bool are_alike(const Layout *a, const Layout *b) {
    return a == b || (a->is_flat() && b->is_flat() && a->fields[0].type == b->fields[0].type);
  }

  /* A pool holds arrays of several types, so only the stretch with this pointer's type is taken. */
  void summarise(int variable, Block &block, const char *pointer, const std::string &name, int depth = 0) {
    const Layout *layout = view_at(block, pointer - block.start);
    if (!layout) return put_unknown(variable, name);
    auto first = std::prev(block.views.upper_bound(pointer - block.start)), last = first;
    while (first != block.views.begin() && are_alike(std::prev(first)->second, layout)) --first;
    while (last != block.views.end() && are_alike(last->second, layout)) ++last;
    const char *start = block.start + first->first;
    size_t bytes = (last == block.views.end() ? block.bytes : last->first) - first->first;
    if (seen.size() >= most_blocks || !seen.insert(start).second) return;
    bool is_searched = layout->may_hold_pointers && depth < deepest && bytes <= most_searched_bytes;
    if (!layout->fields.empty() || !is_searched) put(variable, name, start, bytes, *layout, &block, true);
    if (is_searched) {
      std::vector<char> copy = on_host(start, bytes);
      search(variable, copy.data(), copy.size(), *layout, depth);
    }
  }

  static std::vector<char> on_host(const char *device, size_t bytes) {
    std::vector<char> copy(bytes);
    if (PORTER_TRACE_API(Memcpy)(copy.data(), device, bytes, PORTER_TRACE_API(MemcpyDefault)) != 0) copy.clear();
    return copy;
  }

  static void put_unknown(int variable, const std::string &name) {
    porter_trace_put_text(PORTER_TRACE_NAME, name.c_str());
    porter_trace_put_summary(variable, porter_trace_empty(PORTER_TRACE_UNKNOWN, nullptr));
  }

  static void put(int variable, const std::string &name, const char *start, size_t bytes, const Layout &layout, const Block *block, bool is_on_device) {
    bool is_flat = layout.is_flat(), is_pitched = is_flat && block && block->pitch && start == block->start;
    if (layout.fields.empty() || layout.fields.size() > most_fields) return put_unknown(variable, name);
    for (const Field &field : layout.fields) {
      porter_trace_word size = PORTER_TRACE_BYTES_OF(field.type);
      porter_trace_word width = is_pitched ? block->row_bytes / size : is_flat ? 1 : field.count;
      porter_trace_word stride = is_pitched ? block->pitch : is_flat ? size : layout.size;
      porter_trace_values values = {start + field.offset, (porter_trace_word)bytes / stride * width, width, stride, field.type};
      porter_trace_summary summary = porter_trace_empty(field.type, values.start);
      if (!values.count) continue;
      if (!is_on_device) porter_trace_add_on_host(&summary, values);
      else if (bytes < least_bytes_for_a_kernel || !memory().add_on_device || !memory().add_on_device(&summary, values)) {
        std::vector<char> copy = on_host(start, bytes);
        if (copy.empty()) return put_unknown(variable, name);
        values.start = copy.data() + field.offset;
        porter_trace_add_on_host(&summary, values);
      }
      porter_trace_put_text(PORTER_TRACE_NAME, (is_flat ? name : name + "+" + std::to_string(field.offset)).c_str());
      porter_trace_put_summary(variable, summary);
    }
  }

  std::lock_guard<std::mutex> guard{memory().lock};
  std::set<const char *> seen;
};

#if defined(__CUDACC__) || defined(__HIP__)
enum { summary_blocks = 2048, summary_threads = 128 };
static __device__ porter_trace_summary partial_summaries[summary_blocks];

static __host__ __device__ void merge(porter_trace_summary *into, const porter_trace_summary &part) {
  porter_trace_word pt_zeros = part.zeros, pt_not_finite = part.not_finite, pt_digest = part.digest;
  double pt_sum = part.sum, pt_absolute = part.absolute, pt_squares = part.squares, pt_weighted = part.weighted;
  double pt_least = part.least, pt_greatest = part.greatest;
  PORTER_TRACE_KEEP_SUMS(into);
}

/* Without atomics or warp functions, so that it adds in the same order on every GPU. */
static __device__ void merge_block(porter_trace_summary own) {
  __shared__ porter_trace_summary parts[summary_threads];
  parts[threadIdx.x] = own;
  for (unsigned half = summary_threads / 2; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) merge(&parts[threadIdx.x], parts[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) partial_summaries[blockIdx.x] = parts[0];
}

static __global__ void summarise_values(porter_trace_values values) {
  PORTER_TRACE_SUMS;
  porter_trace_word bytes = PORTER_TRACE_BYTES_OF(values.type), threads = gridDim.x * summary_threads;
  porter_trace_word each = blockIdx.x * summary_threads + threadIdx.x;
  if (values.type == PORTER_TRACE_F64 && values.stride == 8)
    for (; each < values.count; each += threads) PORTER_TRACE_ADD(values.start + 8 * each, PORTER_TRACE_F64, each)
  else
    for (; each < values.count; each += threads)
      PORTER_TRACE_ADD(values.start + PORTER_TRACE_OFFSET(each, values.width, values.stride, bytes), values.type, each)
  merge_block(porter_trace_summary{0, 0, 0, pt_zeros, pt_not_finite, pt_digest, pt_sum, pt_absolute, pt_squares, pt_weighted, pt_least, pt_greatest});
}

/* One block leaves the whole in the first of the partial summaries. */
static __global__ void merge_partial_summaries(unsigned blocks) {
  porter_trace_summary own = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1e300, -1e300};
  for (unsigned each = threadIdx.x; each < blocks; each += summary_threads) merge(&own, partial_summaries[each]);
  merge_block(own);
}

static bool add_on_device(porter_trace_summary *summary, porter_trace_values values) {
#if defined(__HIP__)
  hipPointerAttribute_t owner;
#else
  cudaPointerAttributes owner;
#endif
  int device = -1;
  porter_trace_word wanted = values.count / (8 * summary_threads) + 1;
  unsigned blocks = wanted < summary_blocks ? (unsigned)wanted : (unsigned)summary_blocks;
  void *first[] = {&values}, *second[] = {&blocks};
  porter_trace_summary whole;
  if (PORTER_TRACE_API(GetDevice)(&device) != 0 || PORTER_TRACE_API(PointerGetAttributes)(&owner, values.start) != 0 || owner.device != device) return false;
  if (PORTER_TRACE_API(LaunchKernel)((const void *)summarise_values, dim3(blocks), dim3(summary_threads), first, 0, 0) != 0) return false;
  if (PORTER_TRACE_API(LaunchKernel)((const void *)merge_partial_summaries, dim3(1), dim3(summary_threads), second, 0, 0) != 0) return false;
  if (PORTER_TRACE_API(MemcpyFromSymbol)(&whole, partial_summaries, sizeof whole) != 0) return false;
  merge(summary, whole);
  summary->count += values.count;
  return true;
}

static const bool offers_kernel __attribute__((unused)) = (memory().add_on_device = add_on_device, true);
#endif

}
#endif
