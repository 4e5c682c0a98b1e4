"""CMake builds."""
