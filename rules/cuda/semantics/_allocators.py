"""The functions that allocate memory through their first argument, by where that memory lies."""

_RUNTIMES = ("cuda", "hip")

ON_DEVICE = frozenset(
    {prefix + name for prefix in _RUNTIMES for name in ("Malloc", "MallocPitch", "MallocAsync")}
    | {"cuMemAlloc", "cuMemAllocPitch", "hipMemAllocPitch"}
)
HOST_VISIBLE = frozenset(
    {
        prefix + name
        for prefix in _RUNTIMES
        for name in ("MallocManaged", "MallocHost", "HostAlloc", "HostGetDevicePointer")
    }
    | {"hipHostMalloc", "cuMemAllocManaged", "cuMemAllocHost", "cuMemHostAlloc", "hipMemAllocHost", "__managed__"}
)
