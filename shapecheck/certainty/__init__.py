"""Why something is believed, and why something is not known."""
