"""What the routines of OpenACC's library become, wherever they stand: in code or in a clause."""
