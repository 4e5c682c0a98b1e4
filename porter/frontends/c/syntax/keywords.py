"""The words that the reader knows."""

BUILT_IN_TYPES = frozenset(
    "void bool _Bool char wchar_t char8_t char16_t char32_t short int long signed unsigned float double auto "
    "__int128 _Complex".split()
)
RECORDS = frozenset({"struct", "class", "union", "enum"})
SPECIFIERS = frozenset(
    "const volatile static extern inline constexpr consteval constinit register mutable thread_local virtual explicit "
    "friend typedef typename restrict __restrict __restrict__ __volatile__ __inline __inline__ __extension__ _Noreturn "
    "__global__ __device__ __host__ __shared__ __constant__ __managed__ __forceinline__ __noinline__ "
    "__grid_constant__".split()
)
AFTER_PARAMETERS = frozenset("const volatile noexcept throw override final mutable requires try asm __asm__".split())
ATTRIBUTES = frozenset(
    "__attribute__ __attribute __declspec alignas _Alignas __align__ __launch_bounds__ __maxnreg__ __cluster_dims__ "
    "_Pragma __pragma".split()
)
TYPE_OF = frozenset({"decltype", "typeof", "__typeof__", "__typeof"})
CASTS = frozenset({"static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"})
PREFIX_WORDS = frozenset({"delete", "throw", "not", "sizeof", "co_await", "co_yield"})
NEVER_DECLARING = PREFIX_WORDS | frozenset(
    "new return goto else case do if for while switch break continue this and or xor static_assert "
    "asm __asm __asm__".split()
)


def looks_like_macro(word: str) -> bool:
    return (word.isupper() and len(word) > 2) or (word.startswith("__") and word.endswith("__"))
