"""The ways in which a file's code is entered."""
