from typing import Any

import _shapecheck
import torch

_SPECTROGRAM = "n_fft win_length hop_length pad window_fn power normalized wkwargs center"
_MEL = "sample_rate n_fft win_length hop_length f_min f_max pad n_mels"


def _with_tail(waveform: Any, *tail: Any) -> Any:
    return _shapecheck.drawn(waveform.new_empty((*waveform.shape[:-1], *tail)), ())


def _frames(length: Any, given: Any) -> Any:
    size = given.get("n_fft", 400)
    hop = given.get("hop_length") or (given.get("win_length") or size) // 2
    margin = size // 2 * 2 if given.get("center", True) else 0
    return 1 + (length + 2 * given.get("pad", 0) + margin - size) // hop


class _Transform(torch.nn.Module):
    _parameters_in_order = ""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__()
        names = self._parameters_in_order.split()
        self._given = dict(zip(names, args, strict=False)) | options
        self._is_plain = len(args) <= len(names) and self._given.get("onesided", True)

    def forward(self, waveform: Any, *args: Any) -> Any:
        if self._is_plain and _shapecheck.is_tensor_or_array(waveform):
            return self._transformed(waveform, self._given)
        return _shapecheck.unknown_like(waveform)

    def _transformed(self, waveform: Any, given: Any) -> Any:
        return _shapecheck.drawn(waveform, ())


class Spectrogram(_Transform):
    _parameters_in_order = _SPECTROGRAM

    def _transformed(self, waveform: Any, given: Any) -> Any:
        if given.get("power", 2) is None:
            return _shapecheck.unknown()
        bins = given.get("n_fft", 400) // 2 + 1
        return _with_tail(waveform, bins, _frames(waveform.shape[-1], given))


class MelSpectrogram(_Transform):
    _parameters_in_order = _MEL

    def _transformed(self, waveform: Any, given: Any) -> Any:
        return _with_tail(waveform, given.get("n_mels", 128), _frames(waveform.shape[-1], given))


class MFCC(_Transform):
    _parameters_in_order = "sample_rate n_mfcc dct_type norm log_mels melkwargs"

    def _transformed(self, waveform: Any, given: Any) -> Any:
        frames = _frames(waveform.shape[-1], given.get("melkwargs") or {})
        return _with_tail(waveform, given.get("n_mfcc", 40), frames)


class Resample(_Transform):
    _parameters_in_order = "orig_freq new_freq"

    def _transformed(self, waveform: Any, given: Any) -> Any:
        """The new length is rounded in floating point."""
        return _with_tail(waveform, _shapecheck.unknown_size())


class AmplitudeToDB(_Transform):
    _parameters_in_order = "first second"


FrequencyMasking = TimeMasking = AmplitudeToDB
