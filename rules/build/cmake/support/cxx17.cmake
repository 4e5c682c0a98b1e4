# rocThrust and hipCUB need C++17.
set(PORTER_NEEDS_CXX17 TRUE CACHE INTERNAL "")
