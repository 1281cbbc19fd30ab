"""Valid calls of each operator and layer, a module for each family."""
