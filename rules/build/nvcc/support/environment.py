import os
import re
import shlex
import subprocess


def _stand_in(*arguments):
    script = os.path.join(os.path.dirname(os.path.abspath(__file__)), "porter_nvcc.sh")
    return subprocess.check_output(["bash", script, *arguments]).decode()


def find_toolkit(architecture):
    """On AMD, makes nvcc, CUDA_HOME and CUDA's libraries mean ROCm, for this process and those that it starts."""
    if os.name != "posix":
        return
    os.environ.setdefault("OFFLOAD_ARCH", architecture)
    os.environ.update(word.split("=", 1) for word in shlex.split(_stand_in("--environment")) if word != "export")
    for name in ("CPPFLAGS", "LDFLAGS"):
        if os.environ.get("HIP_" + name):
            os.environ[name] = os.environ["HIP_" + name] + " " + os.environ.get(name, "")


def in_toolkit(text):
    """On AMD, puts the stand-in for CUDA's toolkit where the text names its usual folder."""
    toolkit = os.environ.get("PORTER_CUDA")
    return re.sub(r"/[\w./+-]*?(cuda|CUDA)([-/][\d.]+)?(?![\w.-])", toolkit, text) if toolkit else text


def adapt_pytorch(architecture):
    """PyTorch for ROCm ports its own names and runs hipcc. This translates the flags and libraries meant for nvcc."""
    try:
        from torch.utils import cpp_extension
    except ImportError:
        return
    if not getattr(cpp_extension, "IS_HIP_EXTENSION", False):
        os.environ["HIP_PLATFORM"] = "nvidia"
        find_toolkit(architecture)
        return
    os.environ["HIP_PLATFORM"] = "amd"
    find_toolkit(architecture)
    os.environ.setdefault("PYTORCH_ROCM_ARCH", os.environ["OFFLOAD_ARCH"])
    cpp_extension.CUDA_HOME = os.environ["PORTER_CUDA"]  # scripts test it to see whether they can build for a GPU
    build_extensions = cpp_extension.BuildExtension.build_extensions

    def build_for_amd(self):
        for extension in self.extensions:
            given = extension.extra_compile_args
            flags = dict(given) if isinstance(given, dict) else {"cxx": list(given), "nvcc": list(given)}
            flags["nvcc"] = _stand_in("--hip-flags", *flags.get("nvcc", [])).splitlines()
            flags.setdefault("cxx", [])
            extension.extra_compile_args = flags
        build_extensions(self)

    cpp_extension.BuildExtension.build_extensions = build_for_amd
