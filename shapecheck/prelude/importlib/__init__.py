"""What `importlib` and the namespaces of modules need of classes."""
