"""Adapters that run shapecheck inside flake8 and mypy."""
