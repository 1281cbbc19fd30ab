"""Recurrent layers and their cells."""

from typing import Any

import _shapecheck

from .module import Module
from .utils.rnn import PackedSequence

_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}


class RNNBase(Module):
    def __init__(
        self,
        mode: Any,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.mode = mode
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.num_layers = num_layers
        self.bias = bias
        self.batch_first = batch_first
        self.dropout = dropout
        self.bidirectional = bidirectional
        self.proj_size = proj_size
        self.weight_ih_l0 = _shapecheck.parameter(
            dtype, _GATES[mode] * hidden_size, input_size, device=device
        )
        if all(map(_shapecheck.is_known, (num_layers, bias, bidirectional, proj_size))):
            self._add_other_weights(_GATES[mode] * hidden_size, dtype)
        else:
            self._has_unknown_keys = self._has_unlisted_parameters = True

    def _add_other_weights(self, rows: int, dtype: Any) -> None:
        sides = ("", "_reverse") if self.bidirectional else ("",)
        state = self.proj_size or self.hidden_size
        for layer in range(self.num_layers):
            width = state * len(sides) if layer else self.input_size
            shapes: Any = {"weight_ih": (rows, width), "weight_hh": (rows, state)}
            if self.bias:
                shapes.update(bias_ih=(rows,), bias_hh=(rows,))
            if self.proj_size:
                shapes["weight_hr"] = (state, self.hidden_size)
            for side in sides:
                for name, shape in shapes.items():
                    setattr(self, f"{name}_l{layer}{side}", _shapecheck.parameter(dtype, *shape))

    def flatten_parameters(self) -> None:
        pass

    def forward(self, input: Any, hx: Any = None) -> Any:
        if _shapecheck.is_known(input) and isinstance(input, PackedSequence):
            output, state = self._run(input.padded(), hx, False)
            return input.holding(output), state
        return self._run(input, hx, self.batch_first)

    def _run(self, input: Any, hx: Any, batch_first: Any) -> Any:
        return _shapecheck.recurrent(
            input,
            hx,
            self.weight_ih_l0,
            self.mode,
            self.hidden_size,
            self.num_layers,
            self.bidirectional,
            batch_first,
            self.proj_size,
        )


class RNN(RNNBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__("RNN_TANH", input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class LSTM(RNNBase):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("LSTM", *args, **kwargs)


class GRU(RNNBase):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("GRU", *args, **kwargs)


class RNNCellBase(Module):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: Any,
        num_chunks: int,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.bias = bias
        self.weight_ih = _shapecheck.parameter(
            dtype, num_chunks * hidden_size, input_size, device=device
        )
        self.weight_hh = _shapecheck.parameter(
            dtype, num_chunks * hidden_size, hidden_size, device=device
        )
        self.bias_ih = _shapecheck.parameter_if(
            bias, dtype, num_chunks * hidden_size, device=device
        )
        self.bias_hh = _shapecheck.parameter_if(
            bias, dtype, num_chunks * hidden_size, device=device
        )

    def forward(self, input: Any, hx: Any = None) -> Any:
        return _shapecheck.cell(
            input, hx, self.weight_ih, self.hidden_size, isinstance(self, LSTMCell)
        )


class RNNCell(RNNCellBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)


class LSTMCell(RNNCellBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)


class GRUCell(RNNCellBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)
