"""The reader of C, C++ and CUDA statements and declarations. `tree.syntax_of(unit)` is the way in."""
