model:
  width: 8
  rate: 5e-4
  pair: [2, 3]
  head:
    class_path: torch.nn.Linear
    init_args: {in_features: 2, out_features: 4}
trainer:
  max_steps: 10
