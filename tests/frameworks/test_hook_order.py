"""The checker calls Lightning's hooks in the order in which Lightning does."""

import pytest

from shapecheck import Settings, check_source

lightning = pytest.importorskip("lightning")

EVENTS = [
    *"setup teardown on_fit_start on_fit_end on_before_backward on_after_backward".split(),
    *"on_before_zero_grad on_before_optimizer_step".split(),
    *(
        f"on_{stage}{part}_{edge}"
        for stage in ("train", "validation", "test", "predict")
        for part in ("", "_epoch", "_batch")
        for edge in ("start", "end")
    ),
]
OF_MODULE = [*EVENTS, "prepare_data", "configure_model", "validation_step", "test_step"]


def noting(owner, hooks, result="None"):
    return "".join(
        f"    def {hook}(self, *args, **kwargs):\n"
        f"        order.append('{owner}.{hook}')\n"
        f"        return {result}\n"
        for hook in hooks
    )


PROGRAM = f"""
import lightning, torch
order = []
class Task(lightning.LightningModule):
{noting("module", OF_MODULE)}
{noting("module", ["training_step", "predict_step"], "torch.ones((), requires_grad=True)")}
{noting("module", ["configure_optimizers"], "torch.optim.SGD([torch.ones(1)], lr=0.1)")}
class Data(lightning.LightningDataModule):
{noting("data", ["prepare_data", "setup", "teardown"])}
{noting("data", ["on_before_batch_transfer", "on_after_batch_transfer"], "args[0]")}
    def train_dataloader(self):
        return torch.utils.data.DataLoader(torch.ones(2, 2), batch_size=2)
    val_dataloader = test_dataloader = predict_dataloader = train_dataloader
class Watcher(lightning.Callback):
{noting("callback", [*EVENTS, "on_sanity_check_start", "on_sanity_check_end"])}
trainer = lightning.Trainer(
    accelerator="cpu", max_epochs=1, num_sanity_val_steps=1, callbacks=[Watcher()],
    logger=False, enable_checkpointing=False, enable_progress_bar=False,
)
"""


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("stage", ["fit", "validate", "test", "predict"])
def test_hooks_come_in_the_real_order(stage):
    program, real = f"{PROGRAM}trainer.{stage}(Task(), datamodule=Data())\n", {}
    exec(program, real)
    assert len(real["order"]) > 20
    probe = f"torch.ones(2) @ torch.ones(3) if order == {real['order']} else torch.ones(2).view(3)"
    findings = check_source(program + probe, settings=Settings(cache=False))
    assert [(finding.severity, finding.code) for finding in findings] == [("error", "SHP101")]
