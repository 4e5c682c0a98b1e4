/* porter: needs warp/vote */
/* Values match by their bits, as in CUDA: a NaN matches itself, and 0.0 does not match -0.0. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
template <class Value> PORTER_DEVICE unsigned porter_match_any_sync(unsigned mask, Value value) {
  unsigned long long bits = 0, peers = 0;
  static_assert(sizeof(Value) <= sizeof(bits), "a match compares at most 64 bits");
  __builtin_memcpy(&bits, &value, sizeof(Value));
  for (unsigned long long unmatched = __ballot(1); unmatched;) {
    int leader = __builtin_ctzll(unmatched);
    bool same = (int)bits == (int)__builtin_amdgcn_readlane((int)bits, leader);
    if (sizeof(Value) > 4) same &= (int)(bits >> 32) == (int)__builtin_amdgcn_readlane((int)(bits >> 32), leader);
    unsigned long long matched = __ballot(same);
    peers = same ? matched : peers;
    unmatched &= ~matched;
  }
  return porter_own_half(peers) & mask;
}
template <class Value> PORTER_DEVICE unsigned porter_match_all_sync(unsigned mask, Value value, int *all_match) {
  unsigned present = porter_ballot_sync(mask, 1);
  *all_match = porter_match_any_sync(mask, value) == present;
  return *all_match ? present : 0;
}
#elif defined(__CUDACC__)
#define porter_match_any_sync __match_any_sync
#define porter_match_all_sync __match_all_sync
#endif
