/* ROCTX takes a plain message: colours, categories, domains and the names of resources are dropped. */
#ifdef PORTER_USES_ROCTX
#include <stdint.h>
#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };
typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  union { const char *ascii; } message;
} nvtxEventAttributes_t;
typedef void *nvtxDomainHandle_t;

static inline const char *porter_message(const nvtxEventAttributes_t *event) {
  return event->messageType == NVTX_MESSAGE_TYPE_ASCII ? event->message.ascii : "";
}
#define nvtxMarkEx(event) roctxMarkA(porter_message(event))
#define nvtxRangePushEx(event) roctxRangePushA(porter_message(event))
#define nvtxRangeStartEx(event) roctxRangeStartA(porter_message(event))
#define nvtxDomainCreateA(name) ((nvtxDomainHandle_t)0)
#define nvtxDomainDestroy(domain) ((void)0)
#define nvtxDomainMarkEx(domain, event) nvtxMarkEx(event)
#define nvtxDomainRangePushEx(domain, event) nvtxRangePushEx(event)
#define nvtxDomainRangePop(domain) roctxRangePop()
#define nvtxDomainRangeStartEx(domain, event) nvtxRangeStartEx(event)
#define nvtxDomainRangeEnd(domain, id) roctxRangeStop(id)
#define nvtxNameCategoryA(category, name) ((void)0)
#define nvtxNameOsThread(thread, name) ((void)0)
#define nvtxNameOsThreadA(thread, name) ((void)0)
#define nvtxNameCudaDeviceA(device, name) ((void)0)
#define nvtxNameCudaEventA(event, name) ((void)0)
#define nvtxNameCudaStreamA(stream, name) ((void)0)
#elif defined(PORTER_USES_NVTX) && __has_include(<cuda_runtime.h>)
#include <nvtx3/nvToolsExtCudaRt.h>
#endif
