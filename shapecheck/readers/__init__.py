"""Pure, bounded functions from a file's bytes to plain data. Nothing is run or unpickled."""
