"""The launcher that gives a Fortran build the modules which porter writes."""
