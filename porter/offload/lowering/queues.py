"""`async` and `wait`: dropped, or kept as `nowait` and `depend` on one object for each queue."""

from porter.ir.pragmas import Line
from porter.offload import codes
from porter.offload.directives.text import split
from porter.offload.lowering.dialect import omp
from porter.offload.lowering.maps import listed
from porter.offload.lowering.rewrite import Rewrite

_DEFAULT_QUEUE = "-1"


def keeps_queues(out: Rewrite) -> bool:
    return out.settings.async_mode == "depend" and not out.program.renames_queues


def ordering(out: Rewrite, can_defer: bool) -> tuple[list[Line], list[str]]:
    """The lines to put ahead of a construct, and the clauses that put it in its queue.

    Only what becomes a single directive can be deferred. Anything else waits for its queue, then runs at once.
    """
    directive = out.directive
    waits = [line for clause in directive.all("wait") for line in wait_for(clause.argument, out)]
    if not directive.has("async"):
        return waits, []
    queue = _object_of(directive.value("async"), out) if keeps_queues(out) else ""
    if not queue:
        advice = "" if out.settings.async_mode == "depend" else "; `--async depend` keeps the queues"
        out.remark(codes.SYNCHRONOUS, f"this file's asynchronous work becomes synchronous{advice}")
        return [*waits, *wait_for("", out)], []
    # The end of a data region does not wait for deferred work, as the end of an asynchronous one would.
    if can_defer and not any(each.directive.has("async") for each in out.around):
        return waits, ["nowait", f"depend(inout: {queue})"]
    return [*waits, *wait_for(directive.value("async") or _DEFAULT_QUEUE, out)], []


def wait_for(argument: str, out: Rewrite) -> list[Line]:
    if not keeps_queues(out):
        return []
    if not out.dialect.defers_transfers:
        return [omp("taskwait")]  # such compilers take no `depend` here either
    queues = [_object_of(number, out) for number in split(split(argument, ":")[-1], ",") if number]
    return [omp("taskwait", *listed("depend", queues if all(queues) else [], "inout"))]


def _object_of(number: str, out: Rewrite) -> str:
    return out.dialect.queue_object(_DEFAULT_QUEUE if number.lower() in ("", "acc_async_noval") else number, out)
