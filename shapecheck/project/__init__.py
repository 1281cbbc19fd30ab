"""Settings, file discovery, import resolution, the cache and worker processes."""
