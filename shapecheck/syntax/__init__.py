"""From source text, through LibCST, to a compact tree and back to positions."""
