// Regions that write through members, templates and containers.
#include <complex>
#include <cstdio>
#include <vector>

template <class Real> struct Field {
  int size;
  Real *values;
  explicit Field(int n) : size(n), values(new Real[n]) {}
  ~Field() { delete[] values; }
  void ramp(Real slope) {
#pragma omp target teams distribute parallel for map(tofrom: values[0:size])
    for (int i = 0; i < size; i++) values[i] = slope * i;
  }
};

int main() {
  Field<float> field(100);
  field.ramp(0.5f);
  std::vector<std::complex<double>> storage(64);
  std::complex<double> *wave = storage.data();
#pragma omp target teams distribute parallel for map(from: wave[0:64])
  for (int i = 0; i < 64; i++) wave[i] = std::complex<double>(i, 2.5 * i);
  std::printf("%g %g\n", field.values[3], wave[3].imag());
}
