"""Reads a file's bytes as text, or says why it is none."""

import os

from porter.errors import UnreadableError
from porter.ir.source import BYTE_EXACT

LARGEST_FILE_MIB = 128


def read_text(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > LARGEST_FILE_MIB << 20:
                raise UnreadableError(f"it is larger than porter's limit of {LARGEST_FILE_MIB} MiB")
            text = file.read().decode(BYTE_EXACT)
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from error
    if "\0" in text:
        raise UnreadableError("it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8")
    if "\n" not in text and "\r" in text.rstrip():
        raise UnreadableError("its lines end in a bare carriage return; save it with LF or CRLF")
    return text
