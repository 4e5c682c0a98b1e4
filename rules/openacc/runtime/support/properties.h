/* porter: needs openacc_runtime/device_types */
typedef enum {
  porter_acc_property_memory = 1,
  porter_acc_property_free_memory,
  porter_acc_property_shared_memory_support,
  porter_acc_property_name,
  porter_acc_property_vendor,
  porter_acc_property_driver
} porter_acc_device_property_t;

/* OpenMP cannot ask. In OpenACC too, 0 means that a property is not known. */
static inline size_t porter_acc_get_property(int number, porter_acc_device_t type, porter_acc_device_property_t which) {
  (void)number, (void)type, (void)which;
  return 0;
}

static inline const char *porter_acc_get_property_string(int number, porter_acc_device_t type,
                                                         porter_acc_device_property_t which) {
  (void)number, (void)type, (void)which;
  return "unknown";
}
