/* Every type other than none and host means the GPU, whoever made it. */
typedef enum {
  porter_acc_device_none,
  porter_acc_device_default,
  porter_acc_device_host,
  porter_acc_device_not_host,
  porter_acc_device_nvidia,
  porter_acc_device_radeon,
  porter_acc_device_current
} porter_acc_device_t;
