"""Output formats, baselines and fixes."""
