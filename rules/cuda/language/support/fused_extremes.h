/* Extremes of three numbers, of a sum, or with zero (the DPX functions), on words and on pairs of half-words. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIP__)
#define PORTER_DPX __host__ __device__ inline
PORTER_DPX unsigned porter_halves(unsigned high, unsigned low) { return high << 16 | (low & 0xffff); }
PORTER_DPX unsigned porter_sum_32(unsigned a, unsigned b) { return a + b; }
PORTER_DPX unsigned porter_sum_16x2(unsigned a, unsigned b) { return porter_halves((a >> 16) + (b >> 16), a + b); }
#define PORTER_DPX_OF_THREE(name, sign, width, T)                                                       \
  PORTER_DPX T porter_vi##name##3_##sign##width(T a, T b, T c) {                                        \
    return porter_##name##_##sign##width(porter_##name##_##sign##width(a, b), c);                       \
  }                                                                                                     \
  PORTER_DPX T porter_viadd##name##_##sign##width(T a, T b, T c) {                                      \
    return porter_##name##_##sign##width(porter_sum_##width(a, b), c);                                  \
  }
#define PORTER_DPX_OF_TWO(name, first_wins, sign, Word, Half)                                           \
  PORTER_DPX Word porter_vib##name##_##sign##32(Word a, Word b, bool *is_first) {                       \
    return (*is_first = a first_wins b) ? a : b;                                                        \
  }                                                                                                     \
  PORTER_DPX unsigned porter_vib##name##_##sign##16x2(unsigned a, unsigned b, bool *high, bool *low) {  \
    return porter_halves(porter_vib##name##_##sign##32((Half)(a >> 16), (Half)(b >> 16), high),         \
                         porter_vib##name##_##sign##32((Half)a, (Half)b, low));                         \
  }                                                                                                     \
  PORTER_DPX Word porter_##name##_##sign##32(Word a, Word b) { return a first_wins b ? a : b; }         \
  PORTER_DPX unsigned porter_##name##_##sign##16x2(unsigned a, unsigned b) {                            \
    bool high, low;                                                                                     \
    return porter_vib##name##_##sign##16x2(a, b, &high, &low);                                          \
  }                                                                                                     \
  PORTER_DPX_OF_THREE(name, sign, 32, Word)                                                             \
  PORTER_DPX_OF_THREE(name, sign, 16x2, unsigned)
PORTER_DPX_OF_TWO(max, >=, s, int, short)
PORTER_DPX_OF_TWO(min, <=, s, int, short)
PORTER_DPX_OF_TWO(max, >=, u, unsigned, unsigned short)
PORTER_DPX_OF_TWO(min, <=, u, unsigned, unsigned short)
#define PORTER_DPX_WITH_ZERO(name, type, T)                                                             \
  PORTER_DPX T porter_vi##name##_##type##_relu(T a, T b) {                                              \
    return porter_max_##type(porter_##name##_##type(a, b), 0);                                          \
  }                                                                                                     \
  PORTER_DPX T porter_vi##name##3_##type##_relu(T a, T b, T c) {                                        \
    return porter_max_##type(porter_vi##name##3_##type(a, b, c), 0);                                    \
  }                                                                                                     \
  PORTER_DPX T porter_viadd##name##_##type##_relu(T a, T b, T c) {                                      \
    return porter_max_##type(porter_viadd##name##_##type(a, b, c), 0);                                  \
  }
PORTER_DPX_WITH_ZERO(max, s32, int)
PORTER_DPX_WITH_ZERO(min, s32, int)
PORTER_DPX_WITH_ZERO(max, s16x2, unsigned)
PORTER_DPX_WITH_ZERO(min, s16x2, unsigned)
#else
#define porter_viaddmax_s16x2 __viaddmax_s16x2
#define porter_viaddmax_s16x2_relu __viaddmax_s16x2_relu
#define porter_viaddmax_s32 __viaddmax_s32
#define porter_viaddmax_s32_relu __viaddmax_s32_relu
#define porter_viaddmax_u16x2 __viaddmax_u16x2
#define porter_viaddmax_u32 __viaddmax_u32
#define porter_viaddmin_s16x2 __viaddmin_s16x2
#define porter_viaddmin_s16x2_relu __viaddmin_s16x2_relu
#define porter_viaddmin_s32 __viaddmin_s32
#define porter_viaddmin_s32_relu __viaddmin_s32_relu
#define porter_viaddmin_u16x2 __viaddmin_u16x2
#define porter_viaddmin_u32 __viaddmin_u32
#define porter_vibmax_s16x2 __vibmax_s16x2
#define porter_vibmax_s32 __vibmax_s32
#define porter_vibmax_u16x2 __vibmax_u16x2
#define porter_vibmax_u32 __vibmax_u32
#define porter_vibmin_s16x2 __vibmin_s16x2
#define porter_vibmin_s32 __vibmin_s32
#define porter_vibmin_u16x2 __vibmin_u16x2
#define porter_vibmin_u32 __vibmin_u32
#define porter_vimax3_s16x2 __vimax3_s16x2
#define porter_vimax3_s16x2_relu __vimax3_s16x2_relu
#define porter_vimax3_s32 __vimax3_s32
#define porter_vimax3_s32_relu __vimax3_s32_relu
#define porter_vimax3_u16x2 __vimax3_u16x2
#define porter_vimax3_u32 __vimax3_u32
#define porter_vimax_s16x2_relu __vimax_s16x2_relu
#define porter_vimax_s32_relu __vimax_s32_relu
#define porter_vimin3_s16x2 __vimin3_s16x2
#define porter_vimin3_s16x2_relu __vimin3_s16x2_relu
#define porter_vimin3_s32 __vimin3_s32
#define porter_vimin3_s32_relu __vimin3_s32_relu
#define porter_vimin3_u16x2 __vimin3_u16x2
#define porter_vimin3_u32 __vimin3_u32
#define porter_vimin_s16x2_relu __vimin_s16x2_relu
#define porter_vimin_s32_relu __vimin_s32_relu
#endif
