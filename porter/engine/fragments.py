"""A file that is included within a function, a class or a namespace gets its support file through its includers."""

from collections.abc import Iterator

from porter.engine.examined import Examined
from porter.engine.own_rules import SUPPORT
from porter.frontends.c.preprocessor import Include
from porter.frontends.c.scopes import scopes_of
from porter.frontends.c.unit import CUnit
from porter.ir.findings import Finding, Severity
from porter.ir.source import Language, Source
from porter.project.view import c_units
from porter.vendors.project import Project

_WHOLE_FILES = (".h", ".hpp", ".cuh", ".c", ".cpp", ".cu")  # their includers are not looked at, to keep chains cheap


def is_fragment(project: Project, path: str) -> bool:
    """Judged by its first includer, and by that one's in turn. Use through `project.shared`."""
    met = set()
    while path not in met and (first := next(_inclusions(path, project), None)):
        met.add(path)
        includer, offset = first[0], first[1].span.start
        if includer.code.count("{", 0, offset) > includer.code.count("}", 0, offset):
            scopes = scopes_of(includer)
            if any(scopes.kind_of(scope)[0] != "extern" for scope in scopes.around(offset)):
                return True
        if includer.suffix in _WHOLE_FILES:
            break
        path = includer.path
    return False


def _inclusions(path: str, project: Project) -> Iterator[tuple[CUnit, Include]]:
    for unit in c_units(project, project.index.direct_includers(path)):
        includes = (each for each in unit.includes if each.header.endswith(path.rpartition("/")[2]))
        yield from (
            (unit, each) for each in includes if project.index.resolve(unit.path, each.header, each.quoted) == path
        )


def with_support_for_fragments(files: list[Examined], project: Project) -> list[Examined]:
    by_path = {file.path: file for file in files}
    for file in files:
        is_candidate = file.support and project.files.get(file.path) is Language.C
        if is_candidate and project.shared(is_fragment, file.path):
            needs = sorted(need for _, needs in file.support for need in needs)
            for host, include in _hosts_of(file.path, project) if needs else ():
                if host.path in by_path and by_path[host.path].fingerprint is not None:
                    by_path[host.path] = _hosting(by_path[host.path], host, include, needs, project)
                elif not any(project.support.owns(each.header) for each in host.includes):
                    message = f"{host.path} must include the support file for this one; port that file too"
                    finding = SUPPORT.at(Source(file.path, "", Language.C), 0, message, severity=Severity.MANUAL)
                    by_path[file.path] = by_path[file.path]._replace(findings=[finding, *by_path[file.path].findings])
    return [by_path[file.path] if file.fingerprint is not None else file for file in files]


def _hosts_of(path: str, project: Project) -> Iterator[tuple[CUnit, Include]]:
    """The nearest includers that are no fragments themselves."""
    met, pending = {path}, [path]
    while pending:
        for includer, include in _inclusions(pending.pop(), project):
            if not project.shared(is_fragment, includer.path):
                yield includer, include
            elif includer.path not in met:
                met.add(includer.path)
                pending.append(includer.path)


def _hosting(file: Examined, host: CUnit, include: Include, needs: list[str], project: Project) -> Examined:
    from porter.vendors.support_includes import include_edits

    findings: list[Finding] = []
    support = []
    for path in sorted({project.support.path_for(need, host) for need in needs}):
        own = [need for need in needs if project.support.path_for(need, host) == path]
        finding = SUPPORT.at(host, include.span.start, f"support code for {include.header}", needs=own, library="cuda")
        if edits := include_edits(host, project, [finding], path)[0]:
            findings.append(finding._replace(edits=tuple(edits)))
        support.append((path, frozenset(own)))
    return file._replace(findings=[*file.findings, *findings], support=(*file.support, *support))
