"""The namespace of ruamel.yaml."""
