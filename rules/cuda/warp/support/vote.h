/* porter: needs warp/lanes */
/* Votes count the lanes of one warp, not those of its neighbour in the wavefront. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
PORTER_DEVICE unsigned porter_ballot(int vote) { return porter_own_half(__ballot(vote)); }
PORTER_DEVICE unsigned porter_activemask() { return porter_ballot(1); }
PORTER_DEVICE unsigned porter_ballot_sync(unsigned mask, int vote) { return porter_ballot(vote) & mask; }
PORTER_DEVICE int porter_any_sync(unsigned mask, int vote) { return porter_ballot_sync(mask, vote) != 0; }
PORTER_DEVICE int porter_all_sync(unsigned mask, int vote) { return porter_ballot_sync(mask, !vote) == 0; }
PORTER_DEVICE int porter_uni_sync(unsigned mask, int vote) {
  return !porter_any_sync(mask, vote) | porter_all_sync(mask, vote);
}
PORTER_DEVICE int porter_any(int vote) { return porter_any_sync(~0u, vote); }
PORTER_DEVICE int porter_all(int vote) { return porter_all_sync(~0u, vote); }
#elif defined(__CUDACC__)
#define porter_ballot __ballot
#define porter_activemask __activemask
#define porter_ballot_sync __ballot_sync
#define porter_any_sync __any_sync
#define porter_all_sync __all_sync
#define porter_uni_sync __uni_sync
#define porter_any __any
#define porter_all __all
#endif
