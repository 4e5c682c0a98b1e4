/* CUB's helper macros, which hipCUB lacks. */
#ifdef __HIP_PLATFORM_AMD__
#include <stdlib.h>
#define porter_CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define porter_CUB_MAX(a, b) ((a) < (b) ? (b) : (a))
#define porter_CUB_QUOTIENT_FLOOR(x, y) ((x) / (y))
#define porter_CUB_QUOTIENT_CEILING(x, y) (((x) + (y) - 1) / (y))
#define porter_CUB_ROUND_DOWN_NEAREST(x, y) (porter_CUB_QUOTIENT_FLOOR(x, y) * (y))
#define porter_CUB_ROUND_UP_NEAREST(x, y) (porter_CUB_QUOTIENT_CEILING(x, y) * (y))
#define porter_CubDebugExit(status) if (HipcubDebug(status)) { exit(1); }
#else
#define porter_CUB_MIN CUB_MIN
#define porter_CUB_MAX CUB_MAX
#define porter_CUB_QUOTIENT_FLOOR CUB_QUOTIENT_FLOOR
#define porter_CUB_QUOTIENT_CEILING CUB_QUOTIENT_CEILING
#define porter_CUB_ROUND_DOWN_NEAREST CUB_ROUND_DOWN_NEAREST
#define porter_CUB_ROUND_UP_NEAREST CUB_ROUND_UP_NEAREST
#define porter_CubDebugExit CubDebugExit
#endif
