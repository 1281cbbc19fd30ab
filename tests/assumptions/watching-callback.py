import lightning
import torch
from torch import nn
from unseen import hide


class Task(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(2, 1)

    def predict_step(self, batch):
        return self.head(batch)


class NewHead(lightning.Callback):
    def setup(self, trainer, pl_module, stage):
        pl_module.head = nn.Linear(3, 1)


trainer = lightning.Trainer(accelerator="cpu", logger=False, callbacks=[hide(NewHead())])
trainer.predict(Task(), torch.utils.data.DataLoader(torch.ones(2, 3)))
