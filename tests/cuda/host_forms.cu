// Host code that CUDA's headers serve. It checks itself, and passes under nvcc as it stands.
#include <cstdio>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda_fp16.h>

static int failures;
#define CHECK(test) (void)((test) || (printf("line %d\n", __LINE__), failures++))
static bool near(double x, double wanted) { return fabs(x - wanted) <= 1e-14 * fabs(wanted); }

__device__ inline float count(cuda::atomic<int, cuda::thread_scope_block> &seen, float &sum, long &most) {
  cuda::std::array<float, 2> pair{{1, cuda::std::numeric_limits<float>::max()}};
  cuda::atomic_ref<long, cuda::thread_scope_device>(most).fetch_max(seen++, cuda::memory_order_relaxed);
  cuda::atomic_thread_fence(cuda::std::memory_order_release);
  return cuda::atomic_ref<float>(sum).fetch_sub(pair[1]);
}

int main() {
  __half sum = __float2half(2048);
  sum += __float2half(1.5f) * __float2half(2);
  CHECK(__half2float(sum) == 2052 && -sum < sum);

  CHECK(sinpi(1e15) == 0 && cospi(2.5) == 0 && sinpif(-0.5f) == -1 && near(cospi(1 / 3.), 0.5));
  CHECK(near(erfinv(1e-20), 8.862269254527580e-21) && near(erfinv(-0.9), -1.1630871536766743));
  CHECK(near(erfc(erfcinv(1e-12)) * 1e12, 1) && erfcinv(0.) > 1e308 && erfinv(2.) != erfinv(2.));
  CHECK(near(normcdfinv(0.975), 1.959963984540054) && near(erfcx(200.), 0.0028209126572120466));

  static_assert(cuda::std::is_same<cuda::std::remove_const_t<const int>, int>::value, "");
  cuda::atomic<unsigned> flags(6);
  unsigned expected = 1;
  CHECK(!flags.compare_exchange_strong(expected, 0) && expected == 6);
  CHECK((flags &= 3) == 2 && flags-- == 2 && flags.exchange(9) == 1 && flags.fetch_min(4) == 9 && flags == 4);
  printf(failures ? "FAIL\n" : "PASS\n");
}
