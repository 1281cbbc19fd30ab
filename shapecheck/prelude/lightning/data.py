from typing import Any

import _shapecheck
import _training
from torch.utils.data import DataLoader

from .hyperparameters import HyperparametersMixin


class DataHooks:
    prepare_data_per_node = True
    _trainer: Any = None

    @property
    def trainer(self) -> Any:
        is_attached = _shapecheck.is_known(self._trainer) and self._trainer is not None
        return self._trainer if is_attached else _shapecheck.inert("lightning.Trainer")

    @trainer.setter
    def trainer(self, trainer: Any) -> None:
        self._trainer = trainer

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int = 0) -> Any:
        return _training.moved(batch, device)

    def on_before_batch_transfer(self, batch: Any, dataloader_idx: int = 0) -> Any:
        return batch

    on_after_batch_transfer = on_before_batch_transfer

    def _nothing(self, *args: Any, **kwargs: Any) -> Any:
        pass

    def _unread_loader(self) -> Any:
        return _shapecheck.lost("unfollowed-call", "no data loader is found")

    prepare_data = setup = teardown = _nothing
    train_dataloader = val_dataloader = test_dataloader = predict_dataloader = _unread_loader


class LightningDataModule(DataHooks, HyperparametersMixin):
    name: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    @classmethod
    def from_datasets(
        cls,
        train_dataset: Any = None,
        val_dataset: Any = None,
        test_dataset: Any = None,
        predict_dataset: Any = None,
        batch_size: int = 1,
        num_workers: int = 0,
        **kwargs: Any,
    ) -> Any:
        def loaders(data: Any) -> Any:
            if _shapecheck.is_known(data) and isinstance(data, dict):
                return {key: loaders(part) for key, part in data.items()}
            if _shapecheck.is_known(data) and isinstance(data, list | tuple):
                return [loaders(part) for part in data]
            return DataLoader(data, batch_size=batch_size)

        made = cls(**kwargs)
        stages = ("train", "val", "test", "predict")
        datasets = (train_dataset, val_dataset, test_dataset, predict_dataset)
        for stage, data in zip(stages, datasets, strict=True):
            if not _training.is_among(data, None):
                setattr(made, f"{stage}_dataloader", lambda data=data: loaders(data))
        return made

    state_dict = load_state_dict = on_exception = DataHooks._nothing
