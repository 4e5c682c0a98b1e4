"""The grammar of OpenACC 3.3 directives, the same for C, C++ and Fortran."""
