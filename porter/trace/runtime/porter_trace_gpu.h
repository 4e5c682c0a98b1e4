/* Written by `porter trace`: records CUDA's and HIP's launches, library calls, copies and allocations. */
#ifndef PORTER_TRACE_GPU_H
#define PORTER_TRACE_GPU_H
#pragma GCC system_header
#include "porter_trace.h"

#if !defined(__cplusplus) || defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#elif defined(__HIP_PLATFORM_AMD__) || defined(__HIP__)
#define PORTER_TRACE_API(name) hip##name
#elif defined(__CUDACC__) || __has_include(<cuda_runtime_api.h>)
#define PORTER_TRACE_API(name) cuda##name
#endif

/* C has no templates to note arguments with, but what it allocates is filled all the same. */
#ifdef __cplusplus
#define PORTER_TRACE_FILLED(api, ...) (__VA_ARGS__)
#define PORTER_TRACE_SLOT(...) (__VA_ARGS__)
#define PORTER_TRACE_BYTES(...) (__VA_ARGS__)
#else
#define PORTER_TRACE_FILLED(api, ...) __extension__({ \
    void **pt_slot = 0; \
    porter_trace_size pt_bytes = 0; \
    __typeof__(api##DeviceSynchronize()) pt_status = (__VA_ARGS__); \
    if (!pt_status && pt_bytes && !api##Memset(*pt_slot, porter_trace_fill(), pt_bytes)) (void)api##DeviceSynchronize(); \
    pt_status; })
#define PORTER_TRACE_SLOT(...) (pt_slot = (void **)(__VA_ARGS__))
#define PORTER_TRACE_BYTES(...) (pt_bytes = (__VA_ARGS__))
#endif

#ifndef PORTER_TRACE_API /* C, or a build without a GPU */
#define PORTER_TRACE_CALL(...) (void)0
#define PORTER_TRACE_RESULT (void)0
#define PORTER_TRACE_ARGUMENT(variable, ...) (__VA_ARGS__)
#define PORTER_TRACE_CAPTURES(change) (void)0
#else
#define PORTER_TRACE_CALL(kind, ...) (void)::porter_trace::Call(::porter_trace::kind, __VA_ARGS__)
#define PORTER_TRACE_RESULT ::porter_trace::Result()
#define PORTER_TRACE_ARGUMENT(variable, ...) ::porter_trace::argument(variable, __VA_ARGS__)
#define PORTER_TRACE_ELEMENT(...) ::porter_trace::pointee_layout<__typeof__(__VA_ARGS__)>()
#define PORTER_TRACE_IN_MACRO ::porter_trace::macro_use(__LINE__, __FILE__)
#define PORTER_TRACE_IN_TEMPLATE ::porter_trace::Instance{[] { static int number; return &number; }(), __PRETTY_FUNCTION__}
#define PORTER_TRACE_CAPTURES(change) (void)(::porter_trace::memory().captures += (change))

extern "C++" {
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime_api.h>
#endif
#include "porter_trace_layouts.h"
#include "porter_trace_memory.h"

namespace porter_trace {

enum Kind {
  launch,        /* its arguments lead to its data */
  blind_launch,  /* they cannot be seen, so every allocation is summarised */
  transfer,
  allocation,
  host_allocation
};

/* Places in a call's list of arguments, for those that are no variable of the site. */
enum { size_argument = -1, pitch_argument = -2, height_argument = -3, source_argument = -4, host_scalar = 1 << 16 };

/* A site in a macro counts anew for each use, and one in a template for each instantiation: a generic `for_each`
   launches all of a program's kernels. */
struct MacroUse {
  int line;
  const char *file;
};

struct Instance {
  int *number;
  const char *signature;
};

inline MacroUse macro_use(int line, const char *file) { return MacroUse{line, file}; }

/* A temporary that lives from before a call's arguments are evaluated until the call has been made. */
class Call {
 public:
  static Call *&current() {
    static thread_local Call *call;
    return call;
  }

  /* `element` is for an allocation through a `void *`. */
  Call(Kind kind, const char *name, const Layout *element = nullptr) : kind(kind), name(name), allocated_type(element) { start(); }

  Call(Kind kind, int site, const char *description) : kind(kind) { begin(site, description); }

  Call(Kind kind, int site, const char *description, MacroUse use) : kind(kind) {
    std::string suffix = " line " + std::to_string(use.line) + " " + use.file;
    begin(varied(site, std::hash<std::string>()(suffix)), (description + suffix).c_str());
  }

  Call(Kind kind, int site, const char *description, Instance instance) : kind(kind) {
    std::string whole;
    if (!*instance.number && memory().captures <= 0) {
      std::lock_guard<std::mutex> guard(memory().lock);
      if (!*instance.number) *instance.number = ++memory().instances[site];
      whole = description + (" instance " + std::to_string(*instance.number)) + " " + std::string(instance.signature).substr(0, 400);
    }
    begin(varied(site, *instance.number), whole.empty() ? description : whole.c_str());
  }

  ~Call() { finish(0); }

  void note(int variable, const void *pointer, const Layout *layout) {
    if (variable == pitch_argument) pitch = (const size_t *)pointer;
    else if (is_watched || name) arguments.push_back(Argument{variable, (const char *)pointer, layout});
  }

  void note_number(int variable, size_t number) {
    if (variable == size_argument) bytes = number;
    if (variable == height_argument) height = number;
  }

  void note_object(int variable, const void *object, const Layout &layout) {
    if (is_watched) objects[variable] = std::make_pair(std::string((const char *)object, layout.size), &layout);
  }

  void note_allocated_type(const Layout *layout) { allocated_type = layout ? layout : allocated_type; }

  void finish(long long status) {
    if (current() != this) return;
    current() = outer;
    if (name && !status && !arguments.empty() && memory().captures <= 0) note_allocation();
    if (!site) return;
    /* After a failure no further call is made, since on ROCm 6 that would hide it from the program. */
    int error = PORTER_TRACE_API(PeekAtLastError)();
    if (!status && error != earlier_error) status = error;
    if (!status && is_watched) status = PORTER_TRACE_API(DeviceSynchronize)();
    porter_trace_site = site, porter_trace_watching = is_watched;
    if (!status && is_watched) record(error == 0);
    porter_trace_done(status);
  }

 private:
  struct Argument {
    int variable;
    const char *pointer;
    const Layout *layout;
  };

  void start() {
    outer = current();
    current() = this;
  }

  static int varied(int site, size_t variant) { return (int)((site + 2654435761u * (unsigned)variant) >> 1) | 1; }

  void begin(int number, const char *description) {
    start();
    if (memory().captures > 0) return; /* waiting would end the capture; the graph's launch is recorded instead */
    site = number;
    is_watched = porter_trace_begin(site, description);
    earlier_error = PORTER_TRACE_API(PeekAtLastError)();
  }

  void note_allocation() {
    char *start = *(char *const *)arguments[0].pointer;
    size_t size = pitch ? *pitch * height : bytes;
    if (!start || !size) return;
    if (kind == host_allocation) __builtin_memset(start, 0, size);
    else memory().allocated(start, size, pitch ? *pitch : 0, bytes, allocated_type, name);
  }

  void record(bool had_no_error) {
    Recorder recorder;
    if (kind == transfer && !arguments.empty()) {
      const Layout *layout = nullptr;
      const char *target = nullptr;
      for (const Argument &each : arguments) {
        if (each.variable != source_argument) target = each.pointer;
        if (each.layout && (!layout || each.variable != source_argument)) layout = each.layout;
      }
      if (target) recorder.copied(target, bytes, layout);
    } else {
      /* The order in which arguments are evaluated differs between compilers. */
      std::sort(arguments.begin(), arguments.end(), [](const Argument &a, const Argument &b) { return a.variable < b.variable; });
      for (const Argument &each : arguments) recorder.saw(each.pointer, each.layout);
      for (const Argument &each : arguments) recorder.follow(each.variable % host_scalar, each.pointer, each.layout, each.variable >= host_scalar);
      for (const auto &each : objects) recorder.search(each.first % host_scalar, each.second.first.data(), each.second.first.size(), *each.second.second);
      if (kind == blind_launch) recorder.everything();
    }
    if (had_no_error) (void)PORTER_TRACE_API(GetLastError)(); /* asking about a host pointer sets one */
  }

  Kind kind;
  const char *name = nullptr;
  const Layout *allocated_type = nullptr;
  Call *outer = nullptr;
  bool is_watched = false;
  int site = 0, earlier_error = 0;
  size_t bytes = 0, height = 1;
  const size_t *pitch = nullptr;
  std::vector<Argument> arguments;
  std::map<int, std::pair<std::string, const Layout *>> objects;
};

template <class Value> void note(Call &, int, const Value &, Rank<0>) {}

template <class Value> When<std::is_class<Value>::value> note(Call &call, int variable, const Value &object, Rank<1>) {
  call.note_object(variable, std::addressof(object), layout_of<Value>());
}

template <class Value> When<std::is_integral<Value>::value> note(Call &call, int variable, Value number, Rank<1>) { call.note_number(variable, number); }

template <class Value> When<!std::is_function<Value>::value> note(Call &call, int variable, Value *pointer, Rank<2>) {
  call.note(variable, (const void *)pointer, pointee_layout<Value>());
}

template <class Value> void note(Call &call, int variable, Value **pointer, Rank<3>) {
  call.note(variable, (const void *)pointer, &layout_of<Value *>());
  call.note_allocated_type(pointee_layout<Value>());
}

/* By value, since a bit field or a static constant cannot be bound to a reference. */
template <class Value> When<!std::is_class<Value>::value && !std::is_union<Value>::value, Value> argument(int variable, Value value) {
  if (Call::current()) note(*Call::current(), variable, value, Rank<3>());
  return value;
}

template <class Value, class Plain = typename std::decay<Value>::type>
When<std::is_class<Plain>::value || std::is_union<Plain>::value, Value &&> argument(int variable, Value &&value) {
  if (Call::current()) note(*Call::current(), variable, value, Rank<3>());
  return static_cast<Value &&>(value);
}

/* `(Result(), call())` hands on the call's status. For a call without one, the comma is the built-in one. */
struct Result {};

template <class Value> When<std::is_enum<Value>::value, long long> status_of(Value status, Rank<1>) { return (long long)status; }
template <class Value> long long status_of(const Value &, Rank<0>) { return 0; }

template <class Value> Value operator,(Result, Value result) {
  if (Call::current()) Call::current()->finish(status_of(result, Rank<1>()));
  return result;
}

}
}
#endif
#endif
