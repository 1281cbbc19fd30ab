"""The parts of Hydra that applications import."""
