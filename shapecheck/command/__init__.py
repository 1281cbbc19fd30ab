"""The flags of the `shapecheck` command, and what they do."""
