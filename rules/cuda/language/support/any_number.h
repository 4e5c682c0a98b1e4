/* porter: needs dialect/preferred */
/* HIP's operators take a number of any type, so they would win wherever the project's needs a conversion. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus)
#include <type_traits>
#include <utility>
#define PORTER_FOR_NUMBERS_BUT(Own) \
  template <class N, typename std::enable_if<std::is_arithmetic<N>{} && !std::is_same<N, Own>{}, int>::type = 0> \
  __host__ __device__ inline
#define PORTER_ANY_NUMBER_RIGHT(op, Vector, Own) \
  PORTER_FOR_NUMBERS_BUT(Own) decltype(operator op(std::declval<Vector>(), Own())) \
  operator op(Vector v, N n) PORTER_PREFERRED { return v op Own(n); }
#define PORTER_ANY_NUMBER_LEFT(op, Vector, Own) \
  PORTER_FOR_NUMBERS_BUT(Own) decltype(operator op(Own(), std::declval<Vector>())) \
  operator op(N n, Vector v) PORTER_PREFERRED { return Own(n) op v; }
#else
#define PORTER_ANY_NUMBER_RIGHT(op, Vector, Own)
#define PORTER_ANY_NUMBER_LEFT(op, Vector, Own)
#endif
