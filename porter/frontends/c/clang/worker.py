"""The process that holds libclang. It answers pickled questions until its input closes."""

import gc
import os
import pickle
import resource
import signal
import sys
import traceback
from functools import lru_cache

from porter.errors import UnreadableError
from porter.frontends.c.clang.client import MIB_ALLOWED
from porter.frontends.c.clang.reader import Reader

# A read that blocks, say of an included pipe, uses no CPU time.
_WALL_TIME_PER_CPU_TIME = 4


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["LIBCLANG_NOTHREADS"] = "1"  # or it starts a thread for each parse
    os.environ["LIBCLANG_DISABLE_CRASH_RECOVERY"] = "1"  # a crash is to end this process, which tells its cause
    sys.setrecursionlimit(5000)
    gc.set_threshold(100_000)  # nearly all that it allocates is kept
    _limit_memory()
    reader_for = lru_cache(maxsize=4)(Reader)
    job = None
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        new_job, question, arguments, seconds = pickle.load(sys.stdin.buffer)
        job = new_job or job
        assert job
        _end_after(seconds)
        try:
            os.chdir(job.folder)
            answer = pickle.dumps(getattr(reader_for(job), question)(*arguments))
        except UnreadableError as error:
            answer = pickle.dumps(error)
        except MemoryError:
            os.abort()  # as libclang does
        except RecursionError:
            answer = pickle.dumps(UnreadableError("its statements are nested too deeply"))
        except Exception:
            answer = pickle.dumps(RuntimeError(traceback.format_exc()))
        _end_after(0)
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()


def _limit_memory() -> None:
    """A few lines of macros can expand to more than a shared login node has."""
    limits = [limit for limit in resource.getrlimit(resource.RLIMIT_DATA) if limit != resource.RLIM_INFINITY]
    most = min([MIB_ALLOWED << 20, *limits])
    resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _end_after(seconds: float) -> None:
    """Neither signal has a handler, so each ends the process even inside libclang."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * _WALL_TIME_PER_CPU_TIME)
