"""Finds the code that a commit gives to the AMD build without touching it, by removing or changing its guard."""

import re

# The conditionals of the preprocessor, Make, CMake and the shell.
_KEYWORD = (
    rb"[ \t]*(?:#[ \t]*(if|el|endif)"
    rb"|(?i:(if(?:n?eq|n?def)\b|if[ \t]*\([^;{\n]*$|if .*\bthen\b)|(else|elif)|(endif|fi\b)))"
)
_NAMES_A_VENDOR = rb"(?i)hip|rocm|amd|cuda|nvidia|nvcc|nvcompiler|pgi|openacc|^\W*if 0\b"
TOUCHES_A_CONDITIONAL = rb"(?m)^-" + _KEYWORD


def blocks_that_lose_their_guard(old_text: bytes, removed: set[int]) -> list[range]:
    """The lines, in the old text, of each conditional that tests for a vendor and has one of its own lines removed."""
    lines = old_text.split(b"\n")
    keywords = [(number, found) for number, line in enumerate(lines, 1) if (found := re.match(_KEYWORD, line))]
    # A file with the preprocessor's conditionals is C or Fortran, whose own `if` and `else` guard nothing.
    keywords = (
        [each for each in keywords if each[1][1]] if re.search(rb"(?m)^[ \t]*#[ \t]*endif", old_text) else keywords
    )
    blocks = []
    open_blocks: list[list[int]] = []
    for number, keyword in keywords:
        if keyword[1] == b"if" or keyword[2]:
            open_blocks.append([])
        if open_blocks:
            open_blocks[-1].append(number)
        if open_blocks and (keyword[1] == b"endif" or keyword[4]):
            own = open_blocks.pop()
            if not removed.isdisjoint(own) and any(re.search(_NAMES_A_VENDOR, lines[each - 1]) for each in own):
                blocks.append(range(own[0], number + 1))
    return blocks
