"""`routine`, `atomic`, `wait`, `init`, `set` and `shutdown`."""

from porter.offload.inventory.constructs import Construct
from porter.offload.lowering.data import put_alone
from porter.offload.lowering.dialect import omp
from porter.offload.lowering.maps import condition_of
from porter.offload.lowering.queues import wait_for
from porter.offload.lowering.rewrite import Rewrite, UntranslatableError


def lower_routine(out: Rewrite) -> None:
    if out.directive.has("bind"):
        raise UntranslatableError(
            "`bind` has no direct counterpart; name the device's version in `omp declare variant`"
        )
    out.dialect.declare_routine(out)


def lower_atomic(out: Rewrite, construct: Construct) -> None:
    kinds = [clause.name for clause in construct.directive.all("read", "write", "update", "capture")]
    out.put(construct, [omp("atomic", *kinds[-1:])], [omp("end atomic")] if construct.ends else [])


def lower_wait(out: Rewrite) -> None:
    put_alone(out, wait_for(out.directive.argument, out))


def lower_device_choice(out: Rewrite) -> None:
    directive = out.directive
    number = out.dialect.expression(directive.value("device_num"), out)
    on_host = directive.value("device_type").lower().removeprefix("acc_device_") in ("host", "multicore")
    if on_host and directive.name == "set":
        put_alone(out, out.dialect.select_device("", condition_of(out), out))
    elif number and not on_host:
        put_alone(out, out.dialect.select_device(number, condition_of(out), out))
    else:
        return lower_nothing(out)
    out.summary = "becomes a call of `omp_set_default_device`"
    return None


def lower_nothing(out: Rewrite) -> None:
    put_alone(out, [])
