import lightning as L
import torch
import torch.nn.functional as F
from lightning.pytorch.callbacks import Callback, ModelSummary
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from torchmetrics import MeanMetric

QUIET = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}


def _loader(width, count=8):
    return DataLoader(TensorDataset(torch.zeros(count, width), torch.zeros(count).long()), 4)


def _trainer(**options):
    return L.Trainer(accelerator="cpu", max_epochs=2, **QUIET, **options)


class Task(L.LightningModule):
    def __init__(self, width, classes=3):
        super().__init__()
        self.save_hyperparameters()
        self.net = nn.Linear(self.hparams.width, self.hparams["classes"])
        self.mean = MeanMetric()

    def forward(self, x):
        return self.net(x)

    def training_step(self, batch, batch_idx):
        x, y = batch
        logits = self(x + torch.zeros(1, device=self.device))  # shape: (4, 3) | (4, 7)
        loss = F.cross_entropy(logits, y)
        self.mean(loss)
        self.log("mean", self.mean)
        self.log_dict({"loss": loss})
        return {"loss": loss}

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)


class Data(L.LightningDataModule):
    def setup(self, stage):
        self.width = 5 if stage == "fit" else 6

    def train_dataloader(self):
        return _loader(self.width)

    def test_dataloader(self):
        return [_loader(5), _loader(self.width)]


class Tested(Task):
    def test_step(self, batch, batch_idx, dataloader_idx=0):
        return self.net(batch[0])  # error: SHP101


def fails_on_the_second_test_loader():
    trainer, task, data = _trainer(callbacks=[ModelSummary()]), Tested(5), Data()
    trainer.fit(task, data)
    trainer.test(task, datamodule=data, verbose=False)


class NewHead(Callback):
    def setup(self, trainer, pl_module, stage):
        pl_module.net = nn.Linear(9, 7)


def a_callback_changes_the_model():
    _trainer(callbacks=NewHead()).fit(Task(5), _loader(9))


def predictions_come_back():
    outputs = _trainer().predict(Task(5), DataLoader(torch.zeros(8, 5), batch_size=4))
    joined = torch.cat(outputs)  # shape: (8, 3)
    return len(joined)


class Unreduced(Task):
    def training_step(self, batch, batch_idx):
        losses = F.cross_entropy(self(batch[0]), batch[1], reduction="none")
        self.log("loss", losses)  # error: SHP201


def logs_a_vector():
    _trainer().fit(Unreduced(5), _loader(5))


class Manual(Task):
    automatic_optimization = False

    def training_step(self, batch, batch_idx):
        optimizer = self.optimizers()
        self.manual_backward(self(batch["small"][0]).sum())
        optimizer.step()
        self.net(batch["large"][0])  # error: SHP101


def combined_loaders():
    _trainer().fit(Manual(5), {"small": _loader(5), "large": _loader(6)})


class Precise(Task):
    def training_step(self, batch, batch_idx):
        return (self(batch[0]) @ torch.ones(3, 2) @ torch.ones(2, dtype=torch.double)).sum()


class Mixed(Task):
    def training_step(self, batch, batch_idx):
        return self(batch[0].bfloat16()).sum()


def precisions():
    _trainer(precision="64-true").fit(Precise(5), _loader(5))
    _trainer(precision="bf16-mixed").fit(Mixed(5), _loader(5))


class Normed(Task):
    def training_step(self, batch, batch_idx):
        return self(nn.BatchNorm1d(5)(batch[0])).sum()


def a_limit_spares_the_last_batch():
    _trainer(limit_train_batches=2).fit(Normed(5), _loader(5, count=9))


class Frozen(Task):
    def on_fit_start(self):
        self.norm = nn.BatchNorm1d(5).eval()

    def training_step(self, batch, batch_idx):
        return self(self.norm(batch[0][:1])).sum()

    def validation_step(self, batch, batch_idx):
        assert not self.training


def validation_restores_each_mode():
    _trainer().fit(Frozen(5), _loader(5), _loader(5))


def fabric():
    fabric = L.Fabric(accelerator="cpu", precision="bf16-true")
    fabric.launch()
    model = nn.Linear(5, 3)
    model, optimizer = fabric.setup(model, torch.optim.SGD(model.parameters(), lr=0.1))
    for x, y in fabric.setup_dataloaders(_loader(5)):
        logits = model(x)  # shape: (4, 3) float32
        fabric.backward(F.cross_entropy(logits, y))
        optimizer.step()
        model(logits)  # error: SHP101
