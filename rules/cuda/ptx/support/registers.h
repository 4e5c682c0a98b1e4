/* porter: needs warp/lanes */
/* A PTX register holds bits, whatever the type of the variable behind it. */
#if defined(__HIP_PLATFORM_AMD__) && defined(__HIPCC__)
template <class To, class From> PORTER_DEVICE To porter_bits(From from) { return __builtin_bit_cast(To, from); }
template <class Variable> PORTER_DEVICE void porter_set(Variable &variable, unsigned long long bits) {
  variable = (Variable)bits;
}
#endif
