"""`#if` lines that ask for NVIDIA's architecture, compiler or toolkit get an answer for AMD."""

from collections.abc import Iterator

from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.vendors.generations import Choice, choices
from porter.vendors.gpu_presence import may_have_kernels
from porter.vendors.macros import NVIDIA_MACROS, Generation
from porter.vendors.project import Project

from . import _both_passes
from ._own_mapping import maps_cuda_itself
from ._rewriting import Rewriter

TRIGGERS = NVIDIA_MACROS
RULES_FROM = (_both_passes,)

COMPILER_TEST = Rule(
    "COND101",
    "compiler-test",
    Severity.AUTOMATIC,
    why="HIP's compiler defines neither __CUDACC__ nor __CUDA_ARCH__, so it would take the branch meant for the CPU.",
    before="#ifdef __CUDACC__\n#define BOTH __host__ __device__\n#endif",
    after="#if defined(__CUDACC__) || defined(__HIPCC__)",
    changes_meaning=True,
)
GENERATION_TEST = Rule(
    "COND102",
    "generation-test",
    Severity.AUTOMATIC,
    why="On AMD the architecture and the CUDA version count as 0, which silently empties kernels and picks obsolete "
    "paths. AMD takes the branches of an A100 under CUDA 11.8, or older ones where those use what it lacks.",
    before="__global__ void add(double *sum) {\n#if __CUDA_ARCH__ >= 600\n  atomicAdd(sum, 1.0);\n#endif\n}",
    after="#if __CUDA_ARCH__ >= 600 || (defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__))",
    changes_meaning=True,
)
GUESSED_TEST = Rule(
    "COND103",
    "guessed-test",
    Severity.REVIEW,
    why="The architecture or version is compared with something that the project does not define as one number.",
    before="__global__ void add(double *sum) {\n#if __CUDA_ARCH__ >= OLDEST_GPU\n  atomicAdd(sum, 1.0);\n#endif\n}",
    after="#if __CUDA_ARCH__ >= OLDEST_GPU || (defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__))",
)
SKIPPED_WORK = Rule(
    "COND104",
    "skipped-branch",
    Severity.REVIEW,
    why="The newest NVIDIA GPUs do something here that AMD cannot, and older ones do nothing in its place.",
    before='__global__ void step(int *x, int n) {\n#if __CUDA_ARCH__ >= 900\n  asm("fence.proxy.async;");\n#endif\n'
    "  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i]++;\n}",
    by_hand="If the code is right on an A100, which skips the branch too, it is right on AMD.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    if not project.shared(may_have_kernels):
        return
    for choice in unit.derived(choices) if unit.conditionals else ():
        start = choice.test.conditional.branches[0].directive.argument.start
        if unit.is_unseen(start) or (maps_cuda_itself(unit, project) and not choice.is_essential):
            continue
        sides = _both_passes.split_by_pass(choice.test)
        if sides and unit.is_unseen(sides[0].body.start):
            sides = None
        if sides and (choice.generation or choice.test.is_settled):
            yield from _both_passes.qualifier_findings(unit, project, *sides)
        elif (first := _both_passes.leading_gpu_branch(choice.test)) and (choice.generation or choice.test.is_settled):
            yield from _both_passes.qualifier_findings(unit, project, first, None)
        if not choice.generation:
            continue
        if sides and (finding := _both_passes.shown_to_both(unit, project, *sides)):
            yield finding
            if finding.edits:
                continue
        yield from _rewritten(unit, choice, choice.generation, start)


def _rewritten(unit: CUnit, choice: Choice, generation: Generation, start: int) -> Iterator[Finding]:
    test = choice.test
    rewriter = Rewriter(test, generation)
    edits = list(rewriter.edits(test.conditional.branches))
    subject = min(test.names)
    if rewriter.guesses:
        guess = rewriter.guesses[0]
        verdict = "takes AMD to be at least that new" if edits else "leaves it, so on AMD the macro counts as 0"
        message = f"porter cannot work out `{unit.quote(*guess)}`, and {verdict}: check the branch that AMD takes"
        yield GUESSED_TEST.at(unit, guess.start, message, edits, subject=subject)
    elif edits and test.compares_values:
        yield GENERATION_TEST.at(unit, start, _outcome(unit, choice), edits, subject=subject)
    elif edits:
        yield COMPILER_TEST.at(unit, start, f"{subject} is tested for HIP's compiler too", edits, subject=subject)
    elif choice.skips_newer_work:
        message = "AMD skips this, as an A100 does, and nothing takes its place: check that the result is complete"
        yield SKIPPED_WORK.at(unit, start, message, subject=subject)


def _outcome(unit: CUnit, choice: Choice) -> str:
    unrun = choice.test.unrun(choice.generation)
    taken = [branch.directive for branch in choice.test.conditional.branches if branch.body not in unrun]
    if not taken:
        return "AMD skips this branch"
    return f"AMD takes the branch at line {' or '.join(str(unit.locate(each.line.start)[0]) for each in taken)}"
