import torch
import torch.nn.functional as F
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


def _prepared(precision):
    AcceleratorState._reset_state(reset_partial_state=True)
    accelerator = Accelerator(mixed_precision=precision, cpu=True)
    model = nn.Linear(5, 3)
    loader = DataLoader(TensorDataset(torch.zeros(8, 5), torch.zeros(8).long()), batch_size=4)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    return accelerator, *accelerator.prepare(model, optimizer, loader)


def mixed_precision_widens_the_output():
    accelerator, model, optimizer, loader = _prepared("bf16")
    for x, y in loader:
        with accelerator.accumulate(model):
            logits = model(x.bfloat16())  # shape: (4, 3) float32
            accelerator.backward(F.cross_entropy(logits, y))
            optimizer.step()
        with accelerator.autocast():
            logits = logits @ torch.ones(3, 3).bfloat16()
        gathered = accelerator.gather_for_metrics(logits)  # shape: (?, 3)
    if accelerator.is_main_process:
        accelerator.unwrap_model(model)(gathered.float())  # error: SHP101


def full_precision_keeps_dtypes():
    _, model, _, loader = _prepared("no")
    for x, _ in loader:
        logits = model.double()(x.double())  # shape: (4, 3) float64
    return len(logits)
