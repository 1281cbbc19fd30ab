"""Of Rich, only what wraps a loader."""
