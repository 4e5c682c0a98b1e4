"""The only module that writes files. Each is replaced whole or not at all."""

import errno
import os
import shutil
import stat
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from porter.errors import PorterError
from porter.paths import home_of_port, project_folders, spelled


@contextmanager
def replacing(path: str, like: str | None = None, private: bool = False) -> Iterator[BinaryIO]:
    """Writes a sibling and renames it into place, with the mode, owner and attributes of the file `like`."""
    partial = partial_name(path)
    remove(partial)
    mode = 0o600 if like or private else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if like:
            _copy_metadata(like, partial)
        os.replace(partial, path)
    except BaseException:
        remove(partial)
        raise


def partial_name(path: str) -> str:
    """The same on every run, so that the next run clears what a killed one left."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".porter-{zlib.crc32(os.fsencode(name)):08x}.partial")


def _copy_metadata(original: str, copy: str) -> None:
    status = os.stat(original)
    for owner in (status.st_uid, -1):  # only root may give a file away, but a member may keep its group
        with suppress(PermissionError):
            os.chown(copy, owner, status.st_gid)
    shutil.copystat(original, copy)
    os.utime(copy)  # so that make rebuilds


def content_of(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def put(path: str, content: bytes | None) -> None:
    """Gives a file this content, or removes it."""
    exists = os.path.lexists(path)
    if exists and os.path.islink(path):
        raise OSError(errno.ELOOP, "it is a symbolic link")
    if exists and not (os.access(path, os.W_OK) and os.stat(path).st_mode & (stat.S_IWUSR | stat.S_IWGRP)):
        raise PermissionError(errno.EACCES, "it is read-only")
    if content is None:
        remove(path)
        return
    with replacing(path, path if exists else None) as file:
        file.write(content)


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


@contextmanager
def exclusive(folder: str) -> Iterator[None]:
    """Keeps a second porter out of a port, and out of the folders above it, while others beside it may run."""
    home = home_of_port(folder)
    with ExitStack() as locks:
        for each in project_folders(home):
            if each == home or os.access(each, os.R_OK):
                locks.enter_context(_locked(spelled(each), is_shared=each != home))
        yield


@contextmanager
def _locked(folder: str, is_shared: bool) -> Iterator[None]:
    """The lock dies with the process, so none is ever stale."""
    import fcntl

    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise PorterError(f"{folder}: {error.strerror}") from error
    try:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PorterError(f"{folder}: another porter is changing this tree; try again when it ends") from None
        except OSError:
            pass  # Lustre and NFS may be mounted without locks; each file is still checked before it is replaced
        yield
    finally:
        os.close(descriptor)
