from typing import Any

import _shapecheck


class Callback:
    """The trainer calls only the hooks that a subclass has. This serves its calls of `super()`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def _nothing(self, *args: Any, **kwargs: Any) -> None:
        pass

    def log(self, *args: Any, **kwargs: Any) -> Any:
        return _shapecheck.unknown()

    log_dict = state_dict = log
    setup = teardown = load_state_dict = on_load_checkpoint = on_save_checkpoint = _nothing
    on_before_backward = on_after_backward = on_before_zero_grad = on_exception = _nothing
    on_before_optimizer_step = on_fit_start = on_fit_end = _nothing
    on_sanity_check_start = on_sanity_check_end = _nothing
    on_train_start = on_train_epoch_start = on_train_batch_start = _nothing
    on_train_end = on_train_epoch_end = on_train_batch_end = _nothing
    on_validation_start = on_validation_epoch_start = on_validation_batch_start = _nothing
    on_validation_end = on_validation_epoch_end = on_validation_batch_end = _nothing
    on_test_start = on_test_epoch_start = on_test_batch_start = _nothing
    on_test_end = on_test_epoch_end = on_test_batch_end = _nothing
    on_predict_start = on_predict_epoch_start = on_predict_batch_start = _nothing
    on_predict_end = on_predict_epoch_end = on_predict_batch_end = _nothing
