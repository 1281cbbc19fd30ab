"""The codes, and the plain records that an analysis returns."""
