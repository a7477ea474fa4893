"""Result files, and the one layer that decides best line, rank, tie, ratio and merge."""
