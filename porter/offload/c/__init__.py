"""The parts of the lowering that only C and C++ need: pointers, members and the extent of declarations."""
