"""Floating-point sums use the hardware's instruction on the GPU's own memory, and on no other."""

import re

import pytest

from tests.toolchains import compile_hip, hip_compiler, run

KERNEL = "__global__ void add(float *sums, int i) { atomicAdd(&sums[i], 1.f); }\n"
BUFFER = """
    enum class Place { device, managed };
    template <class T> class Buffer {
      T *data_;
     public:
      Buffer() {}
      Buffer(int n, Place place = Place::device) { resize(n, place); }
      void resize(int n, Place place = Place::device) {
        if (place == Place::device) cudaMalloc((void **)&data_, n); else cudaMallocManaged((void **)&data_, n);
      }
      T *data() { return data_; }
    };
    static void go(Buffer<float> &sums) { add<<<1, 1>>>(sums.data(), 0); }
"""
GO = "add<<<1, 1>>>(p, 0);"


def is_marked(tree, source):
    return "porter_on_device(" in tree.ported("a.cu", source.encode())


@pytest.mark.parametrize(
    ("before", "host", "expected"),
    [
        ("", f"float *p, *pinned; cudaMalloc((void **)&p, 4); cudaMallocHost(&pinned, 4); {GO}", True),
        ("", f"float *all = 0; cudaMalloc(&all, 8); auto p = 1 + all; p++; {GO}", True),
        ("", "float *p[2]; for (int i : {0, 1}) cudaMalloc(&p[i], 4); add<<<1, 1>>>(p[1], 0);", True),
        ("template <class T> void get(T **p) { cudaMalloc(p, 4); }", f"float *p; get(&p); {GO}", True),
        ("float *get() { void *p; cudaMalloc(&p, 4); return (float *)p; }", f"float *p = get(); {GO}", True),
        ("#define GET(p) cudaMalloc((void **)&(p), 4)", f"float *p; GET(p); {GO}", True),
        ("#define gpuMalloc cudaMalloc", f"float *p; gpuMalloc(&p, 4); {GO}", True),
        (
            "struct S { float *v; }; void get(S &s) { cudaMalloc(&s.v, 4); }",
            "S s; get(s); add<<<1, 1>>>(s.v, 0);",
            True,
        ),
        ("", f"thrust::device_vector<float> v(1); float *p = thrust::raw_pointer_cast(v.data()); {GO}", True),
        (BUFFER, "Buffer<float> sums(4), other(4, Place::managed); other.resize(8, Place::managed); go(sums);", True),
        ("", f"float *p; cudaMallocManaged(&p, 4); {GO}", False),
        ("", f"float *p, *h; cudaHostAlloc(&h, 4, 0); cudaHostGetDevicePointer(&p, h, 0); {GO}", False),
        ("", f"float *p; cudaMalloc(&p, 4); {GO} cudaMallocHost(&p, 4); {GO}", False),
        ("", f"float *p, *q; cudaMalloc(&p, 4); cudaMallocManaged(&q, 4); std::swap(p, q); {GO}", False),
        ("", f"float *p; cudaMalloc(&p, 4); float **q = &p; cudaMallocManaged(q, 4); {GO}", False),
        ("", f"float *p; cudaMalloc(&p, 4); library_allocate(&p); {GO}", False),
        ("", f"float *p = (float *)malloc(4); {GO}", False),
        ("#define cudaMalloc cudaMallocManaged", f"float *p; cudaMalloc(&p, 4); {GO}", False),
        ("void get(float *&p) { cudaMallocManaged(&p, 4); }", f"float *p; cudaMalloc(&p, 4); get(p); {GO}", False),
        (
            "struct S { int n; float *v; };",
            "S s; cudaMalloc(&s.v, 4); float *p; cudaMallocManaged(&p, 4); S t{1, p}; add<<<1, 1>>>(t.v, 0);",
            False,
        ),
        (
            "struct S { float *v; S() { cudaMalloc(&v, 4); } S(float *given) : v(given) {} };",
            "float *p; cudaMallocManaged(&p, 4); S s(p); add<<<1, 1>>>(s.v, 0);",
            False,
        ),
        ("", f"float *p; cudaMalloc(&p, 4); {GO} launch_later(add);", False),
        (BUFFER, "Buffer<float> sums(4, Place::managed); go(sums);", False),
        (
            BUFFER + "void grow(Buffer<float> &b) { b.resize(8, Place::managed); }",
            "Buffer<float> s; grow(s); go(s);",
            False,
        ),
        (BUFFER, "Place place = choose(); Buffer<float> sums(4, place); go(sums);", False),
    ],
)
def test_pointer_is_followed_to_its_allocations(tree, before, host, expected):
    assert is_marked(tree, f"{KERNEL}{before}\nint main() {{ {host} }}\n") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("__device__ double sums[4][4];\n__global__ void k() { atomicAdd(sums[1] + 1, 1.); }", True),
        ("__device__ float sum;\n#define ADD(x) atomicAdd(&(x), 1.f)\n__global__ void k() { ADD(sum); }", True),
        ("__device__ __managed__ float sum;\n__global__ void k() { atomicAdd(&sum, 1.f); }", False),
        ("__global__ void k() { __shared__ float sum; atomicAdd(&sum, 1.f); }", False),
        ("__device__ int count;\n__global__ void k() { atomicAdd(&count, 1); }", False),
        ("__device__ float *sum;\n__global__ void k() { atomicAdd(sum, 1.f); }", False),
    ],
)
def test_variables_of_the_gpu(tree, source, expected):
    assert is_marked(tree, source + "\n") == expected


def test_a_library_is_told_how_to_opt_in(tree):
    tree.write("sums.h", "void total(float *sums);\n")
    own_use = "void test() { float *p; cudaMalloc(&p, 4); total(p); }\n"
    tree.write("a.cu", '#include "sums.h"\n' + KERNEL + f"void total(float *p) {{ {GO} }}\n" + own_use)
    (note,) = (each for each in tree.port() if each.subject == "atomicAdd")
    assert (note.rule, note.line) == ("MEAN109", 2)
    assert "unsafeAtomicAdd" in note.message


def test_managed_memory_that_is_merged_later_takes_the_mark_away(tree):
    tree.write("sums.h", "void total(float *sums);\n")
    tree.write("main.cu", '#include "sums.h"\nint main() { float *p; cudaMalloc(&p, 4); total(p); }\n')
    assert is_marked(tree, '#include "sums.h"\n' + KERNEL + f"void total(float *p) {{ {GO} }}\n")
    tree.write("new.cu", '#include "sums.h"\nvoid more() {\n  float *p; hipMallocManaged(&p, 4); total(p);\n}\n')
    assert re.search(r"new.cu:3:\d+: MEAN609", tree.run("check", "new.cu").stdout)
    assert {(each.path, each.line) for each in tree.port() if each.rule == "MEAN609"} == {("a.cu", 4), ("new.cu", 3)}
    assert "atomicAdd(&sums[i], 1.f)" in tree.read("a.cu")


@pytest.mark.parametrize("release", ["6.2", "7.1"])
def test_marked_sums_are_one_instruction(tree, release):
    source = """
        template <class T> __global__ void add(T *sums) { atomicAdd(&sums[threadIdx.x], 1); }
        int main() {
          float *a; double *b; int *c;
          cudaMalloc(&a, 4); cudaMalloc(&b, 8); cudaMalloc(&c, 4);
          add<<<1, 1>>>(a); add<<<1, 1>>>(b); add<<<1, 1>>>(c);
        }
    """
    tree.ported("a.cu", source)
    compile_hip("a.cu", release=release)
    run(*hip_compiler(release), "a.cu", "-O3", "--cuda-device-only", "-S", "-fatomic-fine-grained-memory", "-o", "a.s")
    assert re.findall(r"global_atomic_(\w+)", tree.read("a.s")) == ["add_f32", "add_f64", "add"]
