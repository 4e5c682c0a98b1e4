/* porter: needs warp/groups */
/* One thread acts for its group. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
namespace porter_cg {
template <class Group, class Action, class... Arguments>
PORTER_DEVICE void invoke_one(const Group &group, Action &&action, Arguments &&...arguments) {
  if (group.thread_rank() == 0) action(static_cast<Arguments &&>(arguments)...);
}
template <class Group, class Action, class... Arguments>
PORTER_DEVICE auto invoke_one_broadcast(const Group &group, Action &&action, Arguments &&...arguments)
    -> decltype(group.shfl(action(static_cast<Arguments &&>(arguments)...), 0)) {
  decltype(group.shfl(action(static_cast<Arguments &&>(arguments)...), 0)) result = {};
  if (group.thread_rank() == 0) result = action(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, 0);
}
}  // namespace porter_cg
#endif
