"""Host functions in a stream that call the runtime."""

from collections.abc import Iterator

from porter.frontends.c.syntax.nodes import Expression, Node, Op
from porter.frontends.c.syntax.tree import syntax_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Rule, Severity
from porter.project.c_names import names_in
from porter.vendors.names import vendor_calls
from porter.vendors.project import Project

TRIGGERS = {"cudaLaunchHostFunc", "cudaStreamAddCallback", "cuLaunchHostFunc", "cuStreamAddCallback"}

CALLBACK_CALLS_RUNTIME = Rule(
    "MEAN779",
    "callback-calls-runtime",
    Severity.REVIEW,
    why="Both vendors forbid a stream's host function to call the runtime. CUDA returns an error; ROCm hangs.",
    before="void release(void *p) { cudaFree(p); }\n"
    "void later(cudaStream_t s, void *p) { cudaLaunchHostFunc(s, release, p); }",
    by_hand="Have the host function put the work on a list, which one of the program's own threads then does.",
)


def check(unit: CUnit, project: Project) -> Iterator[Finding]:
    for call in vendor_calls(unit, project, TRIGGERS):
        use = syntax_of(unit).name_at(call.name)
        arguments = use.call.arguments if use and use.call else []
        if len(arguments) > 1 and (name := next(_runtime_calls(arguments[1], unit, project), None)):
            message = f"this host function calls {name}, which can hang ROCm"
            yield CALLBACK_CALLS_RUNTIME.at(unit, call.name.start, message, subject=call.name.name, library="cuda")


def _runtime_calls(callback: Expression, unit: CUnit, project: Project) -> Iterator[str]:
    """Those in a lambda, or in the functions that it names and calls."""
    reached: list[Node] = [callback]
    for function in reached:
        for node in function.walk():
            if isinstance(node, Expression) and node.kind is Op.NAME:
                api = project.catalog.api(node.name)
                if api and api.kind == "function" and api.pack == "cuda" and "GetError" not in api.name and node.call:
                    yield node.name
                elif node.call or (function is callback and callback.uncast.kind is not Op.LAMBDA):
                    bodies = (each.body for each in names_in(unit, project).meanings(node))
                    reached += [each for each in bodies if each and each not in reached]
