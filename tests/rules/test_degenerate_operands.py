"""Rules get empty tensors, too few axes and senseless numbers, and answer or refuse."""

import random
import typing

from shapecheck.rules.apply import apply_rules
from shapecheck.rules.registry import all_rules
from shapecheck.rules.require import ViolationError
from shapecheck.rules.signatures import signature_of
from shapecheck.tensors.dtypes import ANY_COMPLEX, BFLOAT16, BOOL, FLOAT32, INT64, UINT8
from shapecheck.tensors.scope import Scope, using
from shapecheck.tensors.sizes import Source, symbol
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

NUMBERS = (0, 0, 1, 1, 2, 3, -1, -2, 5)


def tensor(draw, is_numpy):
    sizes = (0, 0, 1, 1, 2, 3, symbol("B", Source.AXIS))
    dtype = draw.choice([FLOAT32, FLOAT32, INT64, BOOL])
    return Tensor(draw.choices(sizes, k=draw.randrange(5)), dtype, is_numpy=is_numpy)


def argument(draw, hint, is_numpy):
    if "Tensor" in str(hint):
        several = [tensor(draw, is_numpy) for _ in range(draw.randrange(3))]
        return several if "Sequence" in str(hint) else tensor(draw, is_numpy)
    others = (tuple(draw.choices(NUMBERS, k=draw.randrange(4))), None, True, 0.5, Unknown())
    return draw.choice(NUMBERS + others)


def faults_of(name, rule, calls=100):
    draw, is_numpy = random.Random(name), name.startswith(("numpy.", "ndarray."))
    signature, hints = signature_of(rule.check), typing.get_type_hints(rule.check)
    for _ in range(calls):
        given = [p for p in signature.converters if p in signature.required or draw.random() < 0.3]
        arguments = {p: argument(draw, hints[p], is_numpy) for p in given}
        try:
            with using(Scope()):
                apply_rules([rule], [], arguments)
        except ViolationError:
            pass
        except Exception as error:
            yield f"{name}: {error!r} for {arguments}"


def test_no_operator_fails_on_them():
    operators = {
        rule.check: (name, rule)
        for name, rules in all_rules().items()
        for rule in rules
        if not name.startswith("_shapecheck.")  # the prelude checks what it passes to those
    }
    assert [fault for pair in operators.values() for fault in faults_of(*pair)] == []


def result_of(name, *args):
    with using(Scope()):
        return apply_rules(all_rules()[name], args, {}).result


def test_an_empty_image_has_no_aspect_ratio():
    resized = result_of("_shapecheck.resized_image", Tensor((3, 0, 2), UINT8), 2)
    assert [size if isinstance(size, int) else None for size in resized.dims] == [3, None, None]


def test_the_complex_dtype_for_bfloat16_is_left_open():
    assert result_of("torch.result_type", Tensor((2,), BFLOAT16), 1j) is ANY_COMPLEX
