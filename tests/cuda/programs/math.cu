// The functions whose HIP form is wrong somewhere, at such places and at ordinary ones.
#include <cstdio>

constexpr int count = 8;
#define TABLE(name, expression, ...)                         \
  {                                                          \
    const double arguments[count] = {__VA_ARGS__};           \
    for (double argument : arguments) {                      \
      const double x = argument + zero;                      \
      USE(name, expression);                                 \
    }                                                        \
  }
#define TABLES                                                                           \
  TABLE("jn20", jn(20, x), 1, -3, 10, 19.5, 20.5, 300, 0, NAN)                           \
  TABLE("jn5", jn(5, x), -0.06, 0.5, 2.4048, 4.9, 5, -50, INFINITY, 3.8317)              \
  TABLE("jn", jn(int(x), 7.5), -1, 0, 1, 2, 7, 8, 60, 100)                               \
  TABLE("jnf", jnf(12, x), 0.3, -2, 6, 11, 13, 40, 0, NAN)                               \
  TABLE("yn", yn(int(x), 0.5), -2, 0, 1, 2, 9, 40, 125, 400)                             \
  TABLE("ynf", ynf(9, x), 0, 1e-6, 0.5, 3, 9, 30, -1, NAN)                               \
  TABLE("i1", cyl_bessel_i1(x), -170.5, -20, -3, -0.1, 0, 3, 20, -INFINITY)              \
  TABLE("ilogb", ilogb(x) + 0.5 * ilogbf(x), NAN, 1, 0.3, 1e20, -8, 0, INFINITY, 1e-40)  \
  TABLE("sad", __sad(int(x), -2000000000, 5), 2e9, 1e9, 0, -2e9, -2.1e9, 7, 2.1e9, -7)   \
  TABLE("rsqrt", __frsqrt_rn(x), 1e-42, -1e-42, 0, 4, 1e30, INFINITY, NAN, -1)           \
  TABLE("log2", __log2f(x), 1e-42, -1e-42, 0, 4, 1e30, INFINITY, NAN, -1)                \
  TABLE("gamma", tgammaf(x), -32.6424, -15.8855, -0.5, -3, 0, 0.5, 30, 40)               \
  TABLE("int", __double2int_rn(x), NAN, 2.5, 3.5, -2.5, 3e9, -3e9, INFINITY, -INFINITY)  \
  TABLE("uint", __double2uint_rd(x), NAN, 2.5, -0.5, -2.5, 3e9, 5e9, INFINITY, -INFINITY)

#define USE(name, expression) *out++ = expression
__global__ void compute(double *out, double zero) { TABLES }
#undef USE

int main() {
  double *out, values[14 * count];
  cudaMalloc(&out, sizeof values);
  compute<<<1, 1>>>(out, 0);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  const double zero = 0;
  int next = 0;
#define USE(name, expression) next % count ? printf(" %.9g", values[next++]) : printf("\n" name " %.9g", values[next++])
  TABLES
  printf("\n");
}
