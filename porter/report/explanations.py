"""What `porter explain` says of a rule, a name, a header or a library."""

import difflib
import re
import textwrap
from collections.abc import Iterator

from porter.engine.own_rules import OWN_RULES
from porter.engine.selection import rules_named
from porter.errors import PorterError
from porter.ir.findings import Rule
from porter.packs.loader import Packs
from porter.packs.pack import Pack
from porter.report.terminal import wrapped
from porter.report.wording import listed
from porter.vendors.catalog import NEWEST_ROCM, OLDEST_ROCM, Api, Catalog, Header, catalog_of

_DIFFERENCES = {
    "arity": "NVIDIA's takes {} arguments, and AMD's {}",
    "value": "its value is {} for NVIDIA, and {} for AMD",
}


def all_rules(packs: Packs) -> dict[str, Rule]:
    return dict(sorted({**packs.rules, **OWN_RULES}.items()))


def explanation(subject: str, packs: Packs, rocm: str) -> list[str]:
    rules, catalog = all_rules(packs), catalog_of(packs)
    by_name = {rule.name: rule for rule in rules.values()}
    if rule := rules.get(subject.upper()) or by_name.get(subject.lower()):
        return list(_rule(rule))
    if subject and (lines := list(_name(subject, packs, rocm))):
        return lines
    if header := catalog.header(subject):
        return wrapped(_header(subject, header))
    libraries = {str(pack.library.get("name", "")).lower(): pack for pack in packs.all if pack.library}
    pack = packs.by_name.get(subject.lower()) or libraries.get(subject.lower())
    codes = rules_named(pack.name if pack else subject, packs)
    if pack or codes:
        return [*(_pack(pack) if pack else ()), *(_summary(rules[code]) for code in sorted(codes))]
    similar = [name for name in (*rules, *by_name, *catalog.names) if name[:3].lower() == subject[:3].lower()]
    guesses = difflib.get_close_matches(subject, similar, cutoff=0.8)
    hint = f"did you mean {' or '.join(guesses)}?" if guesses else "`porter explain` lists the rules"
    raise PorterError(f"'{subject}' is no rule and no name that porter knows; {hint}")


def _summary(rule: Rule) -> str:
    return f"{rule.code:9}{rule.severity.value:11}{rule.name}"


def _rule(rule: Rule) -> Iterator[str]:
    yield from (f"{rule.code} {rule.name} ({rule.severity.value})", "", *wrapped(rule.why))
    for title, code in (("Before" if rule.after else "Example", rule.before), ("After", rule.after)):
        if code:
            yield from ("", f"{title}:", *textwrap.indent(code, "    ").splitlines())
    if rule.by_hand:
        yield from ("", *wrapped(f"By hand: {rule.by_hand}"))


def _name(name: str, packs: Packs, rocm: str) -> Iterator[str]:
    """What the tables say, and the rules that take the name in hand."""
    catalog = catalog_of(packs)
    rules = _rules_for(name, packs)
    if api := catalog.api(name):
        yield from wrapped(_api(api, catalog, rocm, is_handled=name in catalog.handled))
    elif sources := [each.name for each in map(catalog.api, sorted(catalog.names)) if each and each.target == name]:
        yield from wrapped(f"{name} is AMD's name for {listed(reversed(sources), 6)}.")
    else:
        for pack in packs.all:
            if "names" in pack.library and re.fullmatch(pack.library["names"], name):
                yield from _pack(pack)
    if rules:
        yield f"Rules that look at {name}:"
        yield from ("  " + _summary(rule) for rule in rules)


def _rules_for(name: str, packs: Packs) -> list[Rule]:
    """Those whose example shows the name, or whose file it triggers. Renaming is what the tables already say."""
    if not re.fullmatch(r"\w*(?:_|[a-z][A-Z])\w*", name):
        return []
    rules = [rule for rule in packs.rules.values() if name in re.findall(r"\w+", rule.before)]
    for module in (module for pack in packs.all for module in pack.modules):
        if name in getattr(module, "TRIGGERS", ()):
            rules += [value for value in vars(module).values() if isinstance(value, Rule)]
    return sorted({rule for rule in rules if not rule.gives_way})


def _api(api: Api, catalog: Catalog, rocm: str, is_handled: bool) -> str:
    what = f"{api.name} ({catalog.library_name(api.pack)} {api.kind})"
    advice = "porter rewrites it or reports it by a rule of its own." if is_handled else catalog.advice(api)
    if not api.target:
        return f"{what} has no AMD twin. {advice}"
    fate = "keeps its name" if api.target == api.name else f"becomes {api.target}"
    text = f"{what} {fate}, in ROCm {api.since or OLDEST_ROCM} to {api.until or NEWEST_ROCM}."
    if not api.exists_in(rocm):
        text += f" The target's ROCm {rocm} lacks it. {advice}"
    for kind, _, detail in (each.strip().partition(":") for each in api.differs.split(";") if each):
        is_pair = kind in _DIFFERENCES and ">" in detail
        text += f" It differs: {_DIFFERENCES[kind].format(*detail.split('>')) if is_pair else detail or kind}."
    return text


def _header(name: str, header: Header) -> str:
    if not header.target:
        return f"{name} has no AMD twin. {header.advice}"
    target = header.target + name.removeprefix(header.name) * header.target.endswith("/")
    return f"{name} {'keeps its name' if target == name else f'becomes {target}'}. {header.advice}"


def _pack(pack: Pack) -> list[str]:
    library = pack.library
    counterparts = " and ".join(library[key] for key in ("hip", "roc") if key in library) or "none"
    about = f" AMD's counterparts of {library.get('name')}: {counterparts}. {library.get('route', '')}"
    return wrapped(f"{pack.manifest.get('title', pack.name)}.{about * bool(library)}")
