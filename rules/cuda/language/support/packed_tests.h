/* porter: needs dialect/packed_integers */
/* Signs, tests and sums of differences on the four bytes or two half-words of a word. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
PORTER_PACKED(vavgs, int, (a + b + (a + b < 0 ? -1 : 1)) / 2)
PORTER_PACKED(vseteq, uint, a == b)
PORTER_PACKED(vsetne, uint, a != b)
PORTER_PACKED(vsetgts, int, a > b)
PORTER_PACKED(vsetgtu, uint, a > b)
PORTER_PACKED(vsetlts, int, a < b)
PORTER_PACKED(vsetltu, uint, a < b)
PORTER_PACKED(vsetges, int, a >= b)
PORTER_PACKED(vsetgeu, uint, a >= b)
PORTER_PACKED(vsetles, int, a <= b)
PORTER_PACKED(vsetleu, uint, a <= b)
__device__ inline unsigned porter_sum_of_parts2(unsigned x) { return (x & 0xffff) + (x >> 16); }
__device__ inline unsigned porter_sum_of_parts4(unsigned x) {
  return porter_sum_of_parts2((x & 0x00ff00ff) + (x >> 8 & 0x00ff00ff));
}
#define PORTER_PACKED_SIGNS(n)                                                                              \
  __device__ inline unsigned porter_vneg##n(unsigned x) { return porter_vsub##n(0, x); }                    \
  __device__ inline unsigned porter_vnegss##n(unsigned x) { return porter_vsubss##n(0, x); }                \
  __device__ inline unsigned porter_vabs##n(unsigned x) { return porter_vabsdiffs##n(x, 0); }               \
  __device__ inline unsigned porter_vabsss##n(unsigned x) { return porter_vmaxs##n(x, porter_vnegss##n(x)); } \
  __device__ inline unsigned porter_vsads##n(unsigned x, unsigned y) {                                      \
    return porter_sum_of_parts##n(porter_vabsdiffs##n(x, y));                                               \
  }                                                                                                         \
  __device__ inline unsigned porter_vsadu##n(unsigned x, unsigned y) {                                      \
    return porter_sum_of_parts##n(porter_vabsdiffu##n(x, y));                                               \
  }
PORTER_PACKED_SIGNS(2)
PORTER_PACKED_SIGNS(4)
#else
#define porter_vavgs2 __vavgs2
#define porter_vavgs4 __vavgs4
#define porter_vseteq2 __vseteq2
#define porter_vseteq4 __vseteq4
#define porter_vsetne2 __vsetne2
#define porter_vsetne4 __vsetne4
#define porter_vsetgts2 __vsetgts2
#define porter_vsetgts4 __vsetgts4
#define porter_vsetgtu2 __vsetgtu2
#define porter_vsetgtu4 __vsetgtu4
#define porter_vsetlts2 __vsetlts2
#define porter_vsetlts4 __vsetlts4
#define porter_vsetltu2 __vsetltu2
#define porter_vsetltu4 __vsetltu4
#define porter_vsetges2 __vsetges2
#define porter_vsetges4 __vsetges4
#define porter_vsetgeu2 __vsetgeu2
#define porter_vsetgeu4 __vsetgeu4
#define porter_vsetles2 __vsetles2
#define porter_vsetles4 __vsetles4
#define porter_vsetleu2 __vsetleu2
#define porter_vsetleu4 __vsetleu4
#define porter_vneg2 __vneg2
#define porter_vneg4 __vneg4
#define porter_vnegss2 __vnegss2
#define porter_vnegss4 __vnegss4
#define porter_vabs2 __vabs2
#define porter_vabs4 __vabs4
#define porter_vabsss2 __vabsss2
#define porter_vabsss4 __vabsss4
#define porter_vsads2 __vsads2
#define porter_vsads4 __vsads4
#define porter_vsadu2 __vsadu2
#define porter_vsadu4 __vsadu4
#endif
