/* Arithmetic on the four bytes or two half-words of a word. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
__device__ inline int porter_clamp(int x, int lowest, int highest) {
  return x < lowest ? lowest : x > highest ? highest : x;
}
#define PORTER_EACH_PART(name, Part, bits, result)                                    \
  __device__ inline unsigned name(unsigned x, unsigned y) {                           \
    const int lowest = Part(-1) < 0 ? -(1 << (bits - 1)) : 0, highest = lowest + (1 << bits) - 1; \
    unsigned packed = 0;                                                              \
    for (int at = 0; at < 32; at += bits) {                                           \
      const int a = Part(x >> at), b = Part(y >> at);                                 \
      packed |= (unsigned(result) & unsigned(highest - lowest)) << at;                \
    }                                                                                 \
    return packed;                                                                    \
  }
#define PORTER_PACKED(name, sign, result) \
  PORTER_EACH_PART(porter_##name##4, sign##8_t, 8, result) PORTER_EACH_PART(porter_##name##2, sign##16_t, 16, result)
PORTER_PACKED(vadd, uint, a + b)
PORTER_PACKED(vsub, uint, a - b)
PORTER_PACKED(vaddss, int, porter_clamp(a + b, lowest, highest))
PORTER_PACKED(vaddus, uint, porter_clamp(a + b, lowest, highest))
PORTER_PACKED(vsubss, int, porter_clamp(a - b, lowest, highest))
PORTER_PACKED(vsubus, uint, porter_clamp(a - b, lowest, highest))
PORTER_PACKED(vabsdiffs, int, a > b ? a - b : b - a)
PORTER_PACKED(vabsdiffu, uint, a > b ? a - b : b - a)
PORTER_PACKED(vavgu, uint, (a + b + 1) / 2)
PORTER_PACKED(vhaddu, uint, (a + b) / 2)
PORTER_PACKED(vmaxs, int, a > b ? a : b)
PORTER_PACKED(vmaxu, uint, a > b ? a : b)
PORTER_PACKED(vmins, int, a < b ? a : b)
PORTER_PACKED(vminu, uint, a < b ? a : b)
PORTER_PACKED(vcmpeq, uint, -(a == b))
PORTER_PACKED(vcmpne, uint, -(a != b))
PORTER_PACKED(vcmpgts, int, -(a > b))
PORTER_PACKED(vcmpgtu, uint, -(a > b))
PORTER_PACKED(vcmplts, int, -(a < b))
PORTER_PACKED(vcmpltu, uint, -(a < b))
PORTER_PACKED(vcmpges, int, -(a >= b))
PORTER_PACKED(vcmpgeu, uint, -(a >= b))
PORTER_PACKED(vcmples, int, -(a <= b))
PORTER_PACKED(vcmpleu, uint, -(a <= b))
#else
#define porter_vadd2 __vadd2
#define porter_vadd4 __vadd4
#define porter_vsub2 __vsub2
#define porter_vsub4 __vsub4
#define porter_vaddss2 __vaddss2
#define porter_vaddss4 __vaddss4
#define porter_vaddus2 __vaddus2
#define porter_vaddus4 __vaddus4
#define porter_vsubss2 __vsubss2
#define porter_vsubss4 __vsubss4
#define porter_vsubus2 __vsubus2
#define porter_vsubus4 __vsubus4
#define porter_vabsdiffs2 __vabsdiffs2
#define porter_vabsdiffs4 __vabsdiffs4
#define porter_vabsdiffu2 __vabsdiffu2
#define porter_vabsdiffu4 __vabsdiffu4
#define porter_vavgu2 __vavgu2
#define porter_vavgu4 __vavgu4
#define porter_vhaddu2 __vhaddu2
#define porter_vhaddu4 __vhaddu4
#define porter_vmaxs2 __vmaxs2
#define porter_vmaxs4 __vmaxs4
#define porter_vmaxu2 __vmaxu2
#define porter_vmaxu4 __vmaxu4
#define porter_vmins2 __vmins2
#define porter_vmins4 __vmins4
#define porter_vminu2 __vminu2
#define porter_vminu4 __vminu4
#define porter_vcmpeq2 __vcmpeq2
#define porter_vcmpeq4 __vcmpeq4
#define porter_vcmpne2 __vcmpne2
#define porter_vcmpne4 __vcmpne4
#define porter_vcmpgts2 __vcmpgts2
#define porter_vcmpgts4 __vcmpgts4
#define porter_vcmpgtu2 __vcmpgtu2
#define porter_vcmpgtu4 __vcmpgtu4
#define porter_vcmplts2 __vcmplts2
#define porter_vcmplts4 __vcmplts4
#define porter_vcmpltu2 __vcmpltu2
#define porter_vcmpltu4 __vcmpltu4
#define porter_vcmpges2 __vcmpges2
#define porter_vcmpges4 __vcmpges4
#define porter_vcmpgeu2 __vcmpgeu2
#define porter_vcmpgeu4 __vcmpgeu4
#define porter_vcmples2 __vcmples2
#define porter_vcmples4 __vcmples4
#define porter_vcmpleu2 __vcmpleu2
#define porter_vcmpleu4 __vcmpleu4
#endif
