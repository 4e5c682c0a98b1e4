/* porter: needs ptx/registers */
/* PTX's loads and stores, which ignore the type of the memory. Those that bypass a cache become atomic. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
template <class Value> struct porter_memory {
  typedef Value __attribute__((may_alias)) Cell;
  static PORTER_DEVICE Value load(size_t at) { return *(const Cell *)at; }
  static PORTER_DEVICE void store(size_t at, Value value) { *(Cell *)at = value; }
  static PORTER_DEVICE Value load_once(size_t at) { return __builtin_nontemporal_load((const Cell *)at); }
  static PORTER_DEVICE void store_once(size_t at, Value value) { __builtin_nontemporal_store(value, (Cell *)at); }
  template <int Order, int Scope> static PORTER_DEVICE Value load(size_t at) {
    return __hip_atomic_load((Cell *)at, Order, Scope);
  }
  template <int Order, int Scope> static PORTER_DEVICE void store(size_t at, Value value) {
    __hip_atomic_store((Cell *)at, value, Order, Scope);
  }
};
#endif
