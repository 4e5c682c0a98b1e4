/* Calls a function with its arguments evaluated from the right, as GCC does under nvcc. clang goes from the left. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__clang__) && defined(__cplusplus) && !defined(__HIP_DEVICE_COMPILE__)
#define PORTER_HELD(n) static_cast<decltype(porter_##n) &&>(porter_##n)
#define PORTER_FROM_2(f, a, b, ...) auto &&porter_2 = b; f(a, PORTER_HELD(2) __VA_ARGS__);
#define PORTER_FROM_3(f, a, b, c, ...) auto &&porter_3 = c; PORTER_FROM_2(f, a, b, , PORTER_HELD(3) __VA_ARGS__)
#define PORTER_FROM_4(f, a, b, c, d, ...) auto &&porter_4 = d; PORTER_FROM_3(f, a, b, c, , PORTER_HELD(4) __VA_ARGS__)
#define PORTER_FROM_5(f, a, b, c, d, e, ...) auto &&porter_5 = e; PORTER_FROM_4(f, a, b, c, d, , PORTER_HELD(5) __VA_ARGS__)
#define PORTER_FROM_6(f, a, b, c, d, e, g, ...) auto &&porter_6 = g; PORTER_FROM_5(f, a, b, c, d, e, , PORTER_HELD(6) __VA_ARGS__)
#define PORTER_SEVENTH(a, b, c, d, e, g, chosen, ...) chosen
#define PORTER_RIGHT_TO_LEFT(f, ...) \
  __extension__({ PORTER_SEVENTH(__VA_ARGS__, PORTER_FROM_6, PORTER_FROM_5, PORTER_FROM_4, PORTER_FROM_3, PORTER_FROM_2, )(f, __VA_ARGS__, ) })
#else
#define PORTER_RIGHT_TO_LEFT(f, ...) f(__VA_ARGS__)
#endif
