features: 7
width: 64
steps: 2
