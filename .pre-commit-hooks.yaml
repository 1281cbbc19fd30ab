- id: shapecheck
  name: shapecheck
  description: Finds tensor shape, stride and dtype faults in PyTorch code without running it.
  entry: shapecheck --force-exclude
  language: python
  types_or: [python, jupyter]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
