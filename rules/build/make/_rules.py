"""The rules of this pack. They share one pass, so that neighbouring words get one switch."""

from functools import partial

from porter.ir.findings import Rule, Severity

_rule = partial(Rule, example_file="Makefile")

COMPILER = _rule(
    "MAKE101",
    "make-compiler",
    Severity.AUTOMATIC,
    why="On AMD, porter_nvcc.sh stands in for nvcc. The build is for the vendor whose toolkit it finds, unless "
    "HIP_PLATFORM names one.",
    before="NVCC = nvcc",
    after="NVCC = $(if $(ON_AMD),$(HIP_NVCC),nvcc)",
)
FLAGS = _rule(
    "MAKE102",
    "make-flags",
    Severity.AUTOMATIC,
    why="nvcc's flags stay as they are. On AMD, the stand-in that porter_gpu.mk sets up translates them.",
    before="NVCCFLAGS = -O3 -arch=sm_80 -Xcompiler -fPIC",
    after="include $(dir $(lastword $(MAKEFILE_LIST)))porter_gpu.mk\nNVCCFLAGS = -O3 -arch=sm_80 -Xcompiler -fPIC",
)
LIBRARIES = _rule(
    "MAKE103",
    "make-libraries",
    Severity.AUTOMATIC,
    why="The headers and libraries are ROCm's, under ROCM_PATH.",
    before="LDLIBS = -lcudart",
    after="LDLIBS = $(if $(ON_AMD),$(HIP_LDFLAGS) -lamdhip64,-lcudart)",
)
HOST_FLAGS = _rule(
    "MAKE104",
    "make-host-flags",
    Severity.AUTOMATIC,
    why="Host code that calls the runtime now includes HIP's headers, which need their path and a platform macro.",
    before="solver: main.cpp\n\tg++ main.cpp -lcudart",
    after="g++ $(HIP_CPPFLAGS) main.cpp $(if $(ON_AMD),$(HIP_LDFLAGS) -lamdhip64,-lcudart)",
)
LINKING = _rule(
    "MAKE105",
    "make-linking",
    Severity.AUTOMATIC,
    why="NVHPC links the math library and CUDA's runtime by itself, and AMD's compilers link neither.",
    before="solver:\n\tnvc -acc solver.c",
    after="$(if $(ON_AMD),$(OFFLOAD_CC) $(OFFLOAD_C_LENIENCY) $(OFFLOAD_FLAGS),nvc -mp=gpu) solver.c "
    "$(if $(ON_AMD),-lm)",
    example_neighbours=(("solver.c", "#include <math.h>\nvoid step() {\n#pragma omp target\n;\n}\n"),),
)
NOT_PORTED = _rule(
    "MAKE106",
    "make-not-ported",
    Severity.MANUAL,
    why="AMD's tools have nothing like this flag or library, or porter cannot tell what the line does.",
    before="NVCC = nvcc\nLDLIBS = -lcudnn",
    by_hand="Write both forms: `$(if $(ON_AMD),AMD's words,NVIDIA's words)`.",
)
PROBE = _rule(
    "MAKE107",
    "make-probe",
    Severity.REVIEW,
    why="The Makefile decides something by asking NVIDIA's tools, which give no answer on an AMD machine.",
    before="NVCC = nvcc\nGPU := $(shell nvidia-smi -L)\nifeq ($(GPU),)\n$(error no GPU)\nendif",
    by_hand="Check which branch is taken with no answer, or put the test under `ifndef ON_AMD`.",
)
OFFLOAD = _rule(
    "MAKE111",
    "make-openacc",
    Severity.AUTOMATIC,
    why="The directives are OpenMP now, so the build takes Cray's or AMD's compilers and their offload flags.",
    before="CC = nvc\nCFLAGS = -acc -Minfo=accel",
    after="CC = $(if $(ON_AMD),$(OFFLOAD_CC) $(OFFLOAD_C_LENIENCY),nvc)\n"
    "CFLAGS = $(if $(ON_AMD),$(OFFLOAD_FLAGS),-mp=gpu -Minfo=accel)",
)
HIPFORT = _rule(
    "MAKE112",
    "make-hipfort",
    Severity.AUTOMATIC,
    why="The Fortran sources now use modules that porter wrote, or have a suffix that only NVIDIA's compiler knows. "
    "porter_fortran.sh sees to both in each command that builds for the GPU, and leaves the others as they are. "
    "HIPFORT_PATH names a hipfort that was built with the same Fortran compiler.",
    before="solver: solver.f90\n\t$(FC) -acc -cudalib=cublas $^",
    after="$(WITH_MODULES) $(FC) $(if $(ON_AMD),$(OFFLOAD_FLAGS) $(HIP_LDFLAGS) -lhipblas,-mp=gpu -cudalib=cublas) $^",
    example_neighbours=(("solver.f90", "program solver\nuse cublas\ncall cublasInit()\nend\n"),),
)
