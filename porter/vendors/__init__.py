"""What porter knows of NVIDIA and AMD: the API catalogue, the branches that AMD builds take, and the two styles."""
