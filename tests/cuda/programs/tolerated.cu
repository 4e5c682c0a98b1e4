// What C++ leaves open or undefined, and nvcc settles in one way.
#include <cstdio>
#include <cstdlib>

struct Generator {
  unsigned state;
  __host__ __device__ int next() {
    state = state * 1664525u + 1013904223u;
    return state >> 25;
  }
};
struct Pair {
  int first, second;
  Pair(int first, int second) : first(first), second(second) {}
};
static int counter;
static int ticket() { return ++counter; }
#define ROLL (rand() % 6)

__device__ int put(long long *out, long long value) { *out = value; }
__device__ bool put_unless_negative(long long *out, long long value) {
  if (value < 0) return false;
  *out = value;
}

__global__ void shifts(long long *out) {
  const int bits = out[0] + 32, none = out[0];
  out[0] = (1u << bits) - 1;
  out[1] = 0xffffffffu << (none + 32);
  out[2] = ~0u >> (32 - none);
  out[3] = (0xdeadbeefu + none) >> (32 - none);
  out[4] = (none - 5) >> (32 - none);
  out[5] = (1ull << 2 * bits) - 1;
  out[6] = (1 << bits / 4) - 1;
  put(out + 7, 7);
  put_unless_negative(out + 8, none - 1);
  put_unless_negative(out + 9, none + 9);
  Generator generator{1u + none};
  const int3 drawn = make_int3(generator.next(), generator.next(), generator.next());
  out[10] = drawn.x * 1000000 + drawn.y * 1000 + drawn.z;
}

__global__ void conversions(long long *out) {
  const double values[] = {-2.5, 2.5, 1e30, -1e30, 1e19, NAN, INFINITY};
  const double zero = out[0];
  for (double value : values) {
    *out++ = __double2ull_rz(value + zero);
    *out++ = __double2ll_rn(value + zero);
    *out++ = __float2ull_ru(value + zero);
    *out++ = __float2ll_rd(value + zero);
    *out++ = llrint(value + zero);
    *out++ = llroundf(value + zero);
    *out++ = 100 * __saturatef(value + zero);
  }
}

__global__ void casts(long long *out) {
  const float values[] = {-2.5, 300.5, -300.5, 70000, 1e30, -1e30};
  const float zero = out[0];
  for (float value : values) {
    const unsigned char byte = value + zero;
    *out++ = byte;
    *out++ = (short)(value + zero);
    *out++ = make_ushort2(value + zero, 0).x;
    *out++ = (unsigned)(value + zero);
    *out++ = (long long)(value + zero);
    *out++ = (unsigned long long)(value + zero);
  }
}

void show(const char *name, void (*kernel)(long long *), int count) {
  long long *out, values[64];
  cudaMalloc(&out, sizeof values);
  cudaMemset(out, 0, sizeof values);
  kernel<<<1, 1>>>(out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  printf("%s", name);
  for (int i = 0; i < count; i++) printf(" %llx", values[i]);
  printf("\n");
}

int main() {
  show("shifts", shifts, 11);
  show("conversions", conversions, 49);
  show("casts", casts, 36);
  Generator generator{1};
  const float4 place = make_float4(generator.next(), generator.next() * 0.5f, generator.next(), 0);
  printf("place %g %g %g\n", place.x, place.y, place.z);
  printf("tickets %d %d\n", ticket(), ticket());
  const Pair pair = Pair(ticket(), ticket());
  printf("pair %d %d\n", pair.first, pair.second);
  srand(3);
  printf("dice %d %d %d\n", ROLL, ROLL, ROLL);
}
