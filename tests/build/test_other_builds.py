import pytest


def messages(tree):
    tree.write("kernel.cu", "__global__ void k() {}\n")
    return [(each.line, each.message) for each in tree.findings() if each.rule.startswith("BUILD")]


def test_script_gets_the_whole_amd_command(tree):
    tree.write(
        "build.csh",
        """
        # nvcc old.cu
        echo "running nvcc -arch=sm_80"
        cat <<HELP
        nvcc -G is for debugging
        HELP
        cd src && nvcc -O2 -gencode arch=compute_80,code=sm_80 \\
            -Xcompiler -Wall,-fPIC kernel.cu -lcublas
        """,
    )
    assert messages(tree) == [(6, "for AMD, run: hipcc --offload-arch=gfx90a -O2 -Wall -fPIC kernel.cu -lhipblas")]


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("meson.build", "cuda = dependency('cuda', modules: ['cublas'])", "find_library('amdhip64')"),
        ("SConstruct", "flags = ['-gencode', 'arch=compute_80,code=sm_80']", "--offload-arch=gfx90a"),
        ("package.py", "class Solver(CMakePackage, CudaPackage):", "ROCmPackage"),
    ],
)
def test_each_system_gets_advice_at_its_line(tree, name, text, advice):
    tree.write(name, f"# a comment about nvcc and -lcudart\n{text}\n")
    [(line, message)] = messages(tree)
    assert line == 2
    assert advice in message


def test_recipe_with_rocm_needs_no_advice(tree):
    tree.write("package.py", "class Solver(CMakePackage, CudaPackage, ROCmPackage):\n")
    assert messages(tree) == []
