"""What only Fortran needs of the lowering."""
