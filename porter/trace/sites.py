"""What a trace says about a place in the source. Each trace carries this, so comparing needs no source."""

import base64
import json
import zlib
from enum import Enum
from typing import NamedTuple

EACH = "[*]"  # in a variable's name, for the subscript of an array of structs that each point to data

_LONGEST_DESCRIPTION = 1 << 20


class Kind(str, Enum):
    KERNEL = "kernel"
    REGION = "region"
    LIBRARY = "library call"
    TRANSFER = "transfer"


class Role(str, Enum):
    """What a site does with a variable."""

    WRITES = "writes"
    SUMS = "sums"
    COPIES_IN = "copies in"
    COPIES_IN_UNSET = "copies in, perhaps unset"  # a local variable, whose bytes may be whatever the stack held
    CREATES = "creates"
    COPIES_OUT = "copies out"
    RELEASES = "releases"

    @property
    def is_inbound(self) -> bool:
        return self in (Role.COPIES_IN, Role.COPIES_IN_UNSET, Role.CREATES)


class Variable(NamedTuple):
    name: str
    role: Role = Role.WRITES


class Remark(NamedTuple):
    """One of porter's findings in or beside a site."""

    path: str
    line: int
    rule: str
    message: str


class Site(NamedTuple):
    kind: Kind
    path: str  # from the root of the tree
    line: int
    procedure: str = ""
    name: str = ""  # of the kernel, the function or the directive
    variables: tuple[Variable, ...] = ()
    marks: tuple[int, ...] = ()  # hashes of its statements, by which it is recognised after a port
    loops: int = 0  # how many loops on the host enclose it
    has_branches: bool = False  # a port may test them on the host, and launch nothing
    remarks: tuple[Remark, ...] = ()
    # These two are known only as it runs, for a site in a template.
    instance: int = 0  # numbered as they are first called
    signature: str = ""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def title(self) -> str:
        what = f"{self.kind.value} {self.name}" if self.kind in (Kind.KERNEL, Kind.LIBRARY) else self.name
        return f"{what} in {self.procedure}" if self.procedure else what


def mark_of(text: str) -> int:
    return zlib.crc32("".join(text.split()).encode(errors="replace")) & 0xFFFF


def described(site: Site) -> str:
    """In characters that need no quoting in C or Fortran, and that no preprocessor touches."""
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(site, separators=(",", ":")).encode())).decode()


def site_from(description: str) -> Site:
    """Raises `ValueError`. The program may have added `line N FILE` or `instance N SIGNATURE`."""
    encoded, *use = description.split(" ", 3)
    try:
        text = zlib.decompressobj().decompress(base64.urlsafe_b64decode(encoded), _LONGEST_DESCRIPTION)
        kind, path, line, procedure, name, variables, marks, loops, has_branches, remarks, *_ = json.loads(text)
        instance, signature = use[1:] if use[:1] == ["instance"] else ("0", "")
        if use[:1] == ["line"]:
            line, path = use[1], use[2].removeprefix("./")
        return Site(
            Kind(kind),
            str(path),
            int(line),
            str(procedure),
            str(name),
            tuple(Variable(str(name), Role(role)) for name, role in variables),
            tuple(map(int, marks)),
            int(loops),
            bool(has_branches),
            tuple(Remark(str(path), int(line), str(rule), str(message)) for path, line, rule, message in remarks),
            int(instance),
            signature,
        )
    except (zlib.error, TypeError, IndexError) as error:
        raise ValueError(str(error)) from error
