"""CUDA's warp intrinsics, and the support section that stands in for each."""

SHUFFLES = frozenset(f"__shfl{kind}{sync}" for kind in ("", "_up", "_down", "_xor") for sync in ("", "_sync"))
_BY_SECTION = {
    "shuffle": SHUFFLES,
    "vote": "__ballot __any __all __ballot_sync __any_sync __all_sync __uni_sync __activemask".split(),
    "match": ["__match_any_sync", "__match_all_sync"],
    "reduce": [f"__reduce_{operation}_sync" for operation in ("add", "min", "max", "and", "or", "xor")],
    "sync": ["__syncwarp"],
    "nth_lane": ["__fns"],
}
SECTION_OF = {name: f"warp/{section}" for section, names in _BY_SECTION.items() for name in names}
INTRINSICS = frozenset(SECTION_OF)
MASKED = frozenset(name for name in INTRINSICS if name.endswith("_sync") or name == "__syncwarp")


def ported(name: str) -> str:
    return "porter_" + name.removeprefix("__")


PORTED = frozenset({"porter_warp_size", "porter_cg", *map(ported, INTRINSICS)})
# Each spelling of the calls at which lanes meet, with CUDA's name for it.
EXCHANGES = {spelling: name for name in sorted(MASKED) for spelling in (name, ported(name))}
BARRIERS = ("__syncthreads", "__syncthreads_and", "__syncthreads_or", "__syncthreads_count")
