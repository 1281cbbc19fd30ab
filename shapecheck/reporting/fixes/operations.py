"""The operations whose effect on memory is known. Anything that is not listed may do anything."""

from __future__ import annotations

from enum import Enum, auto

import libcst as cst

from shapecheck.reporting.fixes.outline import Outline


class Effect(Enum):
    DESCRIBES = auto()  # looks at no element
    COMPUTES = auto()  # reads its operands, and gives what shares no memory with them
    SHARES = auto()  # may give the memory of its first operand
    SPLITS = auto()  # likewise, in several parts


def _all(effect: Effect, names: str) -> dict[str, Effect]:
    return dict.fromkeys(names.split(), effect)


_OPERATORS = {
    **_all(Effect.DESCRIBES, "dim numel size"),
    **_all(
        Effect.COMPUTES,
        """abs add all allclose amax amin any argmax argmin baddbmm bmm clamp clone cos cumsum div
        dot eq equal exp flip gather item log log_softmax logsumexp masked_fill matmul max mean min
        mm mul mv norm pow prod relu repeat roll rsqrt sigmoid sin softmax sqrt square std sub sum
        tanh tolist topk tril triu var""",
    ),
    **_all(
        Effect.SHARES,
        """bool contiguous cpu cuda detach double expand expand_as flatten float half long movedim
        narrow permute reshape reshape_as squeeze swapaxes t to transpose type_as unflatten
        unsqueeze view view_as""",
    ),
    **_all(Effect.SPLITS, "chunk split unbind"),
}
_ATTRIBUTES = {
    **_all(Effect.DESCRIBES, "device dtype ndim shape"),
    **_all(Effect.SHARES, "T mT"),
}
_TORCH = _OPERATORS | _all(
    Effect.COMPUTES,
    """arange cat concat empty eye full linspace ones ones_like rand randint randn randn_like stack
    tensor where zeros zeros_like""",
)
_FUNCTIONAL = _all(
    Effect.COMPUTES,
    """avg_pool2d conv1d conv2d cross_entropy gelu layer_norm linear log_softmax max_pool2d mse_loss
    normalize scaled_dot_product_attention softmax""",
)
_COMPUTING_LAYERS = frozenset(
    f"torch.nn.{name}"
    for name in """AdaptiveAvgPool2d AvgPool2d Conv1d Conv2d Conv3d ConvTranspose2d
    CrossEntropyLoss GELU LayerNorm Linear MaxPool2d MSELoss Softmax""".split()
)
# Other objects have methods by the other names too: `buffer.add(x)`, `model.relu(x)`.
_ONLY_OF_TENSORS = frozenset("allclose baddbmm bmm masked_fill matmul mm mv repeat".split())
_SETTINGS = frozenset("axis dim dims dtype keepdim max min".split())
_READING_BUILTINS = frozenset("float int len print range repr str".split())
_ARITHMETIC = (cst.BinaryOperation, cst.Comparison, cst.UnaryOperation)


def effect_of(outline: Outline, node: cst.CSTNode) -> Effect | None:
    """What evaluating this does to its operands. None of the effects writes to them."""
    if isinstance(node, cst.Call):
        return _effect_of_call(outline, node)
    if isinstance(node, cst.Attribute):
        return None if node.attr.value in outline.functions else _ATTRIBUTES.get(node.attr.value)
    if isinstance(node, cst.Subscript):
        return Effect.SHARES
    if not isinstance(node, _ARITHMETIC) or outline.defines_operators:
        return None
    if isinstance(node, cst.UnaryOperation) and isinstance(node.operator, cst.Plus):
        return Effect.SHARES
    if isinstance(node, cst.Comparison):
        is_identity = (isinstance(each.operator, cst.Is | cst.IsNot) for each in node.comparisons)
        return None if any(is_identity) else Effect.COMPUTES
    return Effect.COMPUTES


def first_operand(outline: Outline, node: cst.CSTNode) -> cst.BaseExpression | None:
    """The `x` of `x.t()`, `torch.t(x)`, `x.T` and `x[0]`."""
    match node:
        case cst.Call(func=cst.Attribute(value=receiver)) if not outline.dotted(receiver):
            return receiver
        case cst.Call(args=[cst.Arg(keyword=None, star="") as first, *_]):
            return first.value
        case cst.Attribute() | cst.Subscript():
            return node.value
        case cst.UnaryOperation():
            return node.expression
    return None


def _effect_of_call(outline: Outline, call: cst.Call) -> Effect | None:
    if any(arg.star == "**" or (arg.keyword and arg.keyword.value == "out") for arg in call.args):
        return None
    if dotted := outline.dotted(call.func):
        return _effect_of_function(dotted, call)
    if _is_computing_layer(outline, call.func):
        return Effect.COMPUTES
    if isinstance(call.func, cst.Attribute):
        name = call.func.attr.value
        effect = None if outline.redefines(name) else _OPERATORS.get(name)
        is_shared_name = effect is Effect.COMPUTES and name not in _ONLY_OF_TENSORS
        return None if is_shared_name and not all(map(_is_setting, call.args)) else effect
    if isinstance(call.func, cst.Name) and call.func.value in _READING_BUILTINS:
        return Effect.COMPUTES if outline.is_only_called(call.func.value) else None
    return None


def _is_setting(argument: cst.Arg) -> bool:
    return _is_literal(argument.value) or bool(
        argument.keyword and argument.keyword.value in _SETTINGS
    )


def _is_literal(node: cst.BaseExpression) -> bool:
    match node:
        case cst.Tuple() | cst.List():
            return all(_is_literal(each.value) for each in node.elements)
        case cst.UnaryOperation():
            return _is_literal(node.expression)
        case cst.Name():
            return node.value in ("True", "False", "None")
    return isinstance(node, cst.BaseNumber)


def _effect_of_function(dotted: str, call: cst.Call) -> Effect | None:
    module, _, name = dotted.rpartition(".")
    count = None if any(arg.star for arg in call.args) else len(call.args)
    if dotted == "torch.einsum":  # of one operand it can be a view
        return Effect.COMPUTES if count and count > 2 else None
    if module == "torch.nn.functional":
        is_out_of_place = name in ("relu", "silu") and count == 1
        return Effect.COMPUTES if is_out_of_place else _FUNCTIONAL.get(name)
    if module == "math":
        return Effect.COMPUTES if name != "prod" else None
    return _TORCH.get(name) if module == "torch" else None


def _is_computing_layer(outline: Outline, callee: cst.BaseExpression) -> bool:
    """Whether this is `fc` or `self.fc`, and the file only ever makes that a listed layer."""
    match callee:
        case cst.Attribute(value=cst.Name(value="self"), attr=name):
            owner = outline.around(callee, cst.ClassDef)
        case cst.Name() as name:
            owner = None
        case _:
            return False
    is_made = False
    for other in outline.names[name.value]:
        whole = outline.parents[other] if outline.is_attribute(other) else other
        if isinstance(outline.parents[whole], cst.AssignTarget):
            match outline.parents[outline.parents[whole]]:
                case cst.Assign(value=cst.Call(func=made)):
                    if outline.dotted(made) not in _COMPUTING_LAYERS:
                        return False
                    is_here = whole.deep_equals(callee)
                    is_made |= is_here and outline.around(other, cst.ClassDef) is owner
                case _:
                    return False
        elif not outline.is_plain_read(whole):
            return False
    return is_made and name.value not in outline.imports
