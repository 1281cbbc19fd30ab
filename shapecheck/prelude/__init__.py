"""Models of library classes, in plain Python that the interpreter reads and nothing runs."""
