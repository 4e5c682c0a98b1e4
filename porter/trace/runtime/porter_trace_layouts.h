/* Written by `porter trace`: asks the compiler which numbers and pointers a C++ type holds, and where. */
#ifndef PORTER_TRACE_LAYOUTS_H
#define PORTER_TRACE_LAYOUTS_H
#pragma GCC system_header
#include <type_traits>
#include <utility>
#include <vector>

struct __half;
struct __half2;
struct __nv_bfloat16;
struct __hip_bfloat16;
struct hip_bfloat16;

namespace porter_trace {

struct Field {
  size_t offset, count;
  int type;
};

struct Layout;

struct Pointer {
  size_t offset;
  const Layout *(*pointee)(); /* asked for late, since a type may point to itself */
};

struct Layout {
  size_t size;
  std::vector<Field> fields;
  std::vector<Pointer> pointers;
  bool may_hold_pointers; /* also where `pointers` cannot list them */

  /* Whether it is numbers of one type and nothing else. */
  bool is_flat() const { return fields.size() == 1 && fields[0].count * PORTER_TRACE_BYTES_OF(fields[0].type) == size; }

  void add(size_t offset, size_t count, int type) {
    Field *last = fields.empty() ? nullptr : &fields.back();
    if (last && last->type == type && last->offset + last->count * PORTER_TRACE_BYTES_OF(type) == offset) last->count += count;
    else fields.push_back(Field{offset, count, type});
  }
};

/* An overload with a higher rank is tried first. */
template <int number> struct Rank : Rank<number - 1> {};
template <> struct Rank<0> {};
template <bool condition, class Value = void> using When = typename std::enable_if<condition, Value>::type;

template <class Value> const Layout &layout_of();

/* Null for void, functions and incomplete types. */
template <class Value> const Layout *pointee_layout(Rank<0>) { return nullptr; }
template <class Value> When<std::is_object<Value>::value && (sizeof(Value) > 0), const Layout *> pointee_layout(Rank<1>) { return &layout_of<Value>(); }
template <class Value> const Layout *pointee_layout() { return pointee_layout<Value>(Rank<1>()); }

template <class Value> constexpr int type_code() {
  return std::is_same<Value, float>::value ? PORTER_TRACE_F32
       : std::is_same<Value, double>::value ? PORTER_TRACE_F64
       : std::is_same<Value, __half>::value ? PORTER_TRACE_F16
       : std::is_same<Value, __nv_bfloat16>::value || std::is_same<Value, __hip_bfloat16>::value || std::is_same<Value, hip_bfloat16>::value ? PORTER_TRACE_BF16
       : !std::is_integral<Value>::value && !std::is_enum<Value>::value ? PORTER_TRACE_UNKNOWN
       : sizeof(Value) == 8 ? PORTER_TRACE_I64
       : sizeof(Value) > 8 ? PORTER_TRACE_UNKNOWN
       : (std::is_unsigned<Value>::value && !std::is_same<Value, char>::value ? PORTER_TRACE_U8 : PORTER_TRACE_I8) + (int)sizeof(Value) / 2;
}

inline void repeat(Layout &layout, const Layout &part, size_t offset, size_t times) {
  for (size_t start = offset; start < offset + times * part.size; start += part.size) {
    for (const Field &field : part.fields) layout.add(start + field.offset, field.count, field.type);
    for (const Pointer &pointer : part.pointers) layout.pointers.push_back(Pointer{start + pointer.offset, pointer.pointee});
  }
  layout.may_hold_pointers |= part.may_hold_pointers;
}

/* Initialising an aggregate from these visits its members in order, and the elements of those that are arrays. */
struct Member {
  Layout *layout;
  size_t *end;
  template <class Value, class = When<std::is_default_constructible<Value>::value>> operator Value() const {
    size_t offset = (*end + alignof(Value) - 1) / alignof(Value) * alignof(Value);
    repeat(*layout, layout_of<Value>(), offset, 1);
    *end = offset + sizeof(Value);
    return Value();
  }
};

template <class Value, class... Members> void visit(Layout &, size_t &, Rank<0>, Members... members) { (void)Value{members...}; }
template <class Value, class... Members, class = When<(sizeof...(Members) < 64)>>
auto visit(Layout &layout, size_t &end, Rank<1>, Members... members) -> decltype((void)Value{members..., std::declval<Member>()}) {
  visit<Value>(layout, end, Rank<1>(), members..., Member{&layout, &end});
}

template <class Value> void describe(Layout &layout, Rank<0>) { layout.may_hold_pointers = true; }

template <class Value> struct IsPlainStruct {
  static const bool value = __is_aggregate(Value) && std::is_class<Value>::value && std::is_trivially_copyable<Value>::value &&
                            std::is_default_constructible<Value>::value;
};

template <class Value> When<IsPlainStruct<Value>::value> describe(Layout &layout, Rank<1>) {
  size_t end = 0;
  visit<Value>(layout, end, Rank<1>());
  /* Bit fields, packing or too many members. */
  if ((end + alignof(Value) - 1) / alignof(Value) * alignof(Value) != sizeof(Value)) layout.fields.clear(), layout.pointers.clear(), layout.may_hold_pointers = true;
}

template <class Value> auto describe(Layout &layout, Rank<2>) -> decltype((void)std::declval<Value>().imag(), (void)sizeof(typename Value::value_type)) {
  if (sizeof(Value) == 2 * sizeof(typename Value::value_type)) repeat(layout, layout_of<typename Value::value_type>(), 0, 2);
}

/* Pairs of half-precision numbers are classes with constructors. */
template <class Value> When<std::is_same<Value, __half2>::value> describe(Layout &layout, Rank<3>) { layout.add(0, 2, PORTER_TRACE_F16); }

#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP__)
template <class Value> struct VectorOf {};
template <class Value, unsigned number> struct VectorOf<HIP_vector_type<Value, number>> { typedef Value Part; enum { parts = number }; };
template <class Value> When<(VectorOf<Value>::parts > 0)> describe(Layout &layout, Rank<3>) {
  repeat(layout, layout_of<typename VectorOf<Value>::Part>(), 0, VectorOf<Value>::parts);
}
#endif

template <class Value> When<std::is_array<Value>::value> describe(Layout &layout, Rank<4>) {
  repeat(layout, layout_of<typename std::remove_extent<Value>::type>(), 0, std::extent<Value>::value);
}

template <class Value> When<std::is_pointer<Value>::value> describe(Layout &layout, Rank<4>) {
  layout.pointers.push_back(Pointer{0, pointee_layout<typename std::remove_pointer<Value>::type>});
  layout.may_hold_pointers = true;
}

template <class Value> When<type_code<Value>() != 0> describe(Layout &layout, Rank<5>) { layout.add(0, 1, type_code<Value>()); }

template <class Value> const Layout &layout_of() {
  static const Layout *const known = [] {
    Layout *layout = new Layout{sizeof(Value), {}, {}, false};
    describe<typename std::remove_cv<Value>::type>(*layout, Rank<5>());
    return layout;
  }();
  return *known;
}

}
#endif
