"""Takes in the folders that --add names: ours, eSTREAM submissions, SUPERCOP's, and trees."""
