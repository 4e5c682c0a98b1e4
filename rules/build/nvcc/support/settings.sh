# What this tree's sources need.
# porter: end of lines
