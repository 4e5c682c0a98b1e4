enum { porter_acc_async_noval = -1, porter_acc_async_sync = -2, porter_acc_async_default = -3 };
