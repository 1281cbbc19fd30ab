"""Trigger, under real torch, each bug that a suite's confirmed.txt lists.

It needs SciPy, the packages of libraries/packages.txt, and kornia, speechbrain and torchaudio as
other_packages/packages.txt pins them. The exit status is 1 if a listed line does not raise, or for
a silent bug, does not give the wrong result that it is said to give.
"""

import importlib
import sys
import traceback
from functools import partial
from pathlib import Path

import timm
import torch
from kornia.geometry.boxes import Boxes3D
from kornia.geometry.keypoints import Keypoints, Keypoints3D
from speechbrain.nnet.quaternion_networks.q_CNN import QConv2d
from timm.models.beit import Attention as BeitAttention
from timm.models.mobilevit import LinearSelfAttention
from torch import nn
from transformers import (
    EdgeTamVideoConfig,
    GPTBigCodeConfig,
    JanusVisionConfig,
    OneFormerConfig,
    RTDetrConfig,
    SwiftFormerConfig,
)
from transformers.loss.loss_rt_detr import RTDetrLoss
from transformers.models.gpt_bigcode.modeling_gpt_bigcode import GPTBigCodeAttention
from transformers.models.oneformer.modeling_oneformer import OneFormerTransformerModule
from transformers.models.swiftformer.modeling_swiftformer import (
    SwiftFormerEfficientAdditiveAttention,
)
from vit_pytorch.distill import DistillableT2TViT
from vit_pytorch.regionvit import RegionViT
from vit_pytorch.vaat import VAAT
from vit_pytorch.vat import VAT
from vit_pytorch.vat_siglip import SigLIPVAT

VIT = {"image_size": 16, "patch_size": 8, "num_classes": 3, "dim": 8, "depth": 1, "heads": 2, "mlp_dim": 8}
HEAD = {"dim": 8, "depth": 1, "heads": 2, "dim_head": 4, "dim_action": 3, "mlp_dim": 8}
IMAGES = torch.randn(2, 3, 16, 16)


def patch_dropout():
    timm.create_model("samvit_base_patch16", img_size=64, depth=1, patch_drop_rate=0.5)(torch.randn(2, 3, 64, 64))


def cross_attention_of_patches():
    LinearSelfAttention(8)(torch.randn(2, 8, 4, 5), torch.randn(2, 8, 4, 5))


def focal_loss():
    matched = [(torch.tensor([0]), torch.tensor([0]))]
    outputs = {"logits": torch.randn(1, 4, 2)}
    targets = [{"class_labels": torch.tensor([1])}]
    RTDetrLoss(RTDetrConfig()).loss_labels_focal(outputs, targets, matched, 1)


def cross_attention_with_several_heads():
    layer = GPTBigCodeAttention(GPTBigCodeConfig(n_embd=12, n_head=3, multi_query=False), True)
    layer(torch.randn(2, 5, 12), encoder_hidden_states=torch.randn(2, 5, 12))


def norm_of_heads(kind, without):
    module = importlib.import_module(f"transformers.models.janus.{kind}_janus")
    config = JanusVisionConfig(hidden_size=12, num_attention_heads=3, use_qk_norm=True)
    layer = module.JanusVisionAttention(config)
    setattr(layer, without, nn.Identity())  # each norm fails on its own
    layer(torch.randn(2, 5, 12))


def unfolding(kind):
    module = importlib.import_module(f"transformers.models.phi4_multimodal.{kind}_phi4_multimodal")
    module.unfold_tensor(torch.randn(2, 12, 5), 4)


def constant_softmax():
    """The place of the softmax, if all of its weights are 1."""
    places = []

    class Watch(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            if function.__name__ == "softmax" and (result == 1).all():
                places.append(traceback.extract_stack()[-2])
            return result

    with Watch():
        SwiftFormerEfficientAdditiveAttention(SwiftFormerConfig(), 8)(torch.randn(2, 5, 8))
    return places


def mixed_queries(kind):
    """The place of the last view, if the result for one query depends on another query."""
    module = importlib.import_module(f"transformers.models.edgetam_video.{kind}_edgetam_video")
    layer = module.EdgeTamVideoPerceiverAttention(EdgeTamVideoConfig(perceiver_resampler_num_attention_heads=2))
    queries, keys = torch.randn(2, 1, 5, layer.hidden_size)
    places = []

    class Watch(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            if function.__name__ == "view":
                places.append(traceback.extract_stack()[-2])
            return function(*args, **(kwargs or {}))

    with Watch():
        before = layer.eval()(queries, keys, keys)
    queries[:, 1] += 1
    return [] if torch.equal(before[:, 0], layer(queries, keys, keys)[:, 0]) else places[-1:]


def projections_in_a_list():
    """The meta device stands for a GPU, but lets a convolution mix devices, which this refuses."""

    def refuse_mixture(layer, inputs):
        if layer.weight.device != inputs[0].device:
            raise RuntimeError("the weights have stayed on the CPU")

    module = OneFormerTransformerModule(8, OneFormerConfig()).to("meta")
    module.input_projections[0].register_forward_pre_hook(refuse_mixture)
    module([torch.ones(1, 8, 4, 4, device="meta")] * 3, None, None)


# The checker takes an operation on unknown sizes to succeed, and reports the next one.
RAISED_AT = {"timm/models/beit.py:257": "timm/models/beit.py:256"}

CASES = [
    projections_in_a_list,
    lambda: RegionViT(channels=6)(torch.randn(1, 3, 224, 224)),
    lambda: BeitAttention(8, 2, attn_head_dim=6)(torch.randn(2, 3, 8)),
    *(partial(mixed_queries, kind) for kind in ("modeling", "modular")),
    patch_dropout,
    cross_attention_of_patches,
    focal_loss,
    cross_attention_with_several_heads,
    *(partial(norm_of_heads, k, n) for k in ("modeling", "modular") for n in ("q_norm", "k_norm")),
    *(partial(unfolding, kind) for kind in ("modeling", "modular")),
    lambda: DistillableT2TViT(image_size=16, num_classes=3, dim=8, transformer=nn.Identity())(IMAGES),
    lambda: VAT(VIT, **HEAD)(IMAGES),
    lambda: VAAT(VIT, {"dim": 8, "depth": 1, "mlp_dim": 8}, **HEAD)(IMAGES, torch.randn(2, 400)),
    lambda: SigLIPVAT(**HEAD, siglip_depth=1)(IMAGES),
    constant_softmax,
    *(partial(kind, torch.tensor(1.0)) for kind in (Boxes3D, Keypoints, Keypoints3D)),
    lambda: QConv2d(2, 3, input_shape=(2, 6, 6, 4), spinor=True)(torch.randn(2, 6, 6, 4)),
]


def main():
    seen = {}
    for case in CASES:
        try:
            frames, outcome = case() or [], "runs, but is wrong"
        except (RuntimeError, ValueError) as error:
            frames, outcome = traceback.extract_tb(error.__traceback__), str(error).strip()
        for frame in frames:
            seen[f"{Path(frame.filename).as_posix()}:{frame.lineno}"] = outcome.splitlines()[0]
    missing = 0
    lists = sorted(Path(__file__).parent.glob("*/confirmed.txt"))
    for place in (place for path in lists for place in path.read_text().split()):
        outcome = next((text for at, text in seen.items() if at.endswith(f"/{RAISED_AT.get(place, place)}")), None)
        missing += outcome is None
        print(place, outcome or "NOT REPRODUCED")
    return int(missing > 0)


if __name__ == "__main__":
    sys.exit(main())
