"""Whether a directive comes to each piece of data once. It serves where the counts are too many to work out."""

from porter.ir.program import Branch, Loop
from porter.ir.source import words_in
from porter.offload.inventory.aliases import Alias, in_callers, pointer_partners
from porter.offload.inventory.controls import controls_around

_MOST_CALLS = 8  # from the main program down


def comes_once(alias: Alias, text: str, depth: int = 0) -> bool:
    """`text` is the variable as it is written at the alias's place. It errs towards no."""
    reader = alias.reader
    loops = [each for each in controls_around(alias.offset, reader) if not isinstance(each, Branch)]
    if _is_newly_allocated(alias, since=loops[-1].span.start if loops else 0):
        return True
    targets = [each.passed.text for each in pointer_partners(alias) if each.passed]
    picking = words_in(reader.key(" ".join([text, *targets])))
    if not all(isinstance(each, Loop) and each.index.name in picking for each in loops):
        return False
    if depth == _MOST_CALLS or alias.is_passed_unseen:
        return False
    callers = list(in_callers(alias, through_globals=True))
    texts = [reader.key(each.passed.text) if each.passed else "" for each in callers]
    if len(set(texts)) < len(texts):
        return False
    return all(comes_once(each, own, depth + 1) for each, own in zip(callers, texts, strict=True))


def _is_newly_allocated(alias: Alias, since: int) -> bool:
    """On every way from an offset to the alias's place."""
    reader = alias.reader
    for each in reader.pointer_assignments(alias.offset, alias.path):
        is_new = each.is_certain and not each.target and reader.leads_to(each.pointer, alias.path)
        is_before = is_new and since < each.offset < alias.offset
        if is_before and all(own.span.holds(alias.offset) for own in controls_around(each.offset, reader)):
            return True
    return False
