/* porter: needs warp/groups */
/* AMD GPUs cannot copy in the background, so a group copies at once, and waiting is a barrier. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace porter_cg {
template <class Group, class Element>
PORTER_DEVICE void memcpy_async(const Group &group, Element *to, const Element *from, size_t bytes) {
  size_t words = ((size_t)to | (size_t)from) % 4 ? 0 : bytes / 4;
  typedef unsigned __attribute__((may_alias)) word;
  for (size_t at = group.thread_rank(); at < words; at += group.size()) ((word *)to)[at] = ((const word *)from)[at];
  for (size_t at = words * 4 + group.thread_rank(); at < bytes; at += group.size())
    ((char *)to)[at] = ((const char *)from)[at];
}
template <class Group, class Element>
PORTER_DEVICE void memcpy_async(const Group &group, Element *to, size_t room, const Element *from, size_t count) {
  memcpy_async(group, to, from, (count < room ? count : room) * sizeof(Element));
}
template <class Group> PORTER_DEVICE void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> PORTER_DEVICE void wait_prior(const Group &group) { group.sync(); }
}  // namespace porter_cg
#elif defined(__CUDACC__)
#include <cooperative_groups/memcpy_async.h>
#endif
