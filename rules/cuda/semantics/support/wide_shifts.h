/* A shift by a number's whole width or more gives 0 (or -1) on NVIDIA. AMD takes the count modulo the width. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP_DEVICE_COMPILE__)
#include <type_traits>
template <class Count> struct porter_shift_count {
  Count bits;
  constexpr operator Count() const { return bits; } /* for the project's own operators */
};
template <class Count> constexpr porter_shift_count<Count> porter_shift_by(Count bits) { return {bits}; }
template <class T, class Count, class = typename std::enable_if<std::is_integral<T>::value>::type>
constexpr auto operator<<(T x, porter_shift_count<Count> count) -> decltype(+x) {
  return unsigned(count.bits) < 8 * sizeof(+x) ? x << count.bits : 0;
}
template <class T, class Count, class = typename std::enable_if<std::is_integral<T>::value>::type>
constexpr auto operator>>(T x, porter_shift_count<Count> count) -> decltype(+x) {
  return unsigned(count.bits) < 8 * sizeof(+x) ? x >> count.bits : x >> (8 * sizeof(+x) - 1) >> 1;
}
#define PORTER_SHIFT(...) porter_shift_by(__VA_ARGS__)
#else
#define PORTER_SHIFT(...) (__VA_ARGS__)
#endif
