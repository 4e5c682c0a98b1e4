"""32-lane warps on 64-lane wavefronts."""
