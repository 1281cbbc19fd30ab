import re

import pytest

from shapecheck import Settings, check_source


@pytest.mark.parametrize("count", [3, 2000])
def test_layer_is_never_named_by_a_wrong_index(count):
    source = (
        "import torch\nfrom torch import nn\n"
        f"m = nn.Sequential(*[nn.Linear(4, 4) for _ in range({count})], nn.Linear(5, 1))\n"
        "m(torch.zeros(2, 4))\n"
    )
    [finding] = check_source(source, settings=Settings(cache=False))
    named = set(re.findall(r"m\[(\d+)\]", finding.message))
    assert named == {"3"} if count == 3 else named <= {"2000"}
