"""Trigger, under real torch, each bug that a suite's confirmed.txt lists.

It needs SciPy, the packages of libraries/ and further_libraries/, and kornia, speechbrain and
torchaudio as other_packages/packages.txt pins them. The exit status is 1 if a listed line does not
raise, or for a silent bug, does not give the wrong result that it is said to give.
"""

import importlib
import sys
import traceback
from functools import partial
from pathlib import Path

import timm
import torch
from diffusers import ControlNetUnionModel, HunyuanDiT2DModel
from diffusers.models.latent_upscaler.latent_upscaler_ltx2 import BlurDownsample
from diffusers.models.transformers.transformer_temporal import TransformerSpatioTemporalModel
from diffusers.modular_pipelines.ltx2.before_denoise import _pack_audio_latents
from kornia.geometry.boxes import Boxes3D
from kornia.geometry.keypoints import Keypoints, Keypoints3D
from segmentation_models_pytorch.decoders.manet.decoder import PABBlock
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
from x_transformers.up_wrapper import SyntheticDataGenerator
from x_transformers.x_transformers import HyperConnection

VIT = {"image_size": 16, "patch_size": 8, "num_classes": 3, "dim": 8, "depth": 1, "heads": 2, "mlp_dim": 8}
HEAD = {"dim": 8, "depth": 1, "heads": 2, "dim_head": 4, "dim_action": 3, "mlp_dim": 8}
IMAGES = torch.randn(2, 3, 16, 16)


class Watch(torch.overrides.TorchFunctionMode):
    """Keeps the stack and the result of each call of the function with this name."""

    def __init__(self, name):
        super().__init__()
        self.name, self.calls = name, []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        if function.__name__ == self.name:
            self.calls.append((traceback.extract_stack()[:-1], result))
        return result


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


def constant_softmax(call, *shape):
    """The place of a softmax, if all of its weights are 1."""
    with Watch("softmax") as watch:
        call(torch.randn(shape))
    return [stack[-1] for stack, result in watch.calls if (result == 1).all()]


def mixed_queries(kind):
    """The place of the last view, if the result for one query depends on another query."""
    module = importlib.import_module(f"transformers.models.edgetam_video.{kind}_edgetam_video")
    layer = module.EdgeTamVideoPerceiverAttention(EdgeTamVideoConfig(perceiver_resampler_num_attention_heads=2))
    queries, keys = torch.randn(2, 1, 5, layer.hidden_size)
    with Watch("view") as watch:
        before = layer.eval()(queries, keys, keys)
    queries[:, 1] += 1
    return [] if torch.equal(before[:, 0], layer(queries, keys, keys)[:, 0]) else watch.calls[-1][0][-1:]


def mixed_channels(layer, *shape):
    """The place of the last reshape, if a layer that keeps channels apart lets one leak."""
    x = torch.zeros(shape)
    x[:, 0] = 1
    with Watch("reshape") as watch:
        result = layer(x)
    return watch.calls[-1][0][-1:] if result[:, 1].any() else []


def attention_to_positions():
    block = PABBlock(2)
    block.bottom_conv = block.out_conv = nn.Identity()
    return mixed_channels(block, 1, 2, 3, 3)


def mixed_batch():
    """The calls that lead to the attention, if one image's result depends on another image."""
    model = ControlNetUnionModel(
        block_out_channels=(32,) * 4,
        num_trans_channel=32,
        num_proj_channel=32,
        addition_time_embed_dim=8,
        cross_attention_dim=8,
    )
    samples, conditions = torch.randn(2, 4, 8, 8), [torch.randn(2, 3, 64, 64)]
    rest = (1, torch.randn(2, 3, 8), conditions, torch.ones(2, 6), [0])
    with Watch("multi_head_attention_forward") as watch:
        model(samples, *rest)
    before, samples[1] = watch.calls[-1][1][0], torch.randn(4, 8, 8)
    with watch:
        model(samples, *rest)
    stack, (after, _) = watch.calls[-1]
    return [] if torch.equal(before[0], after[0]) else stack


def default_widths():
    texts = (torch.randn(1, 77, 1024), torch.ones(1, 77), torch.randn(1, 256, 2048), torch.ones(1, 256))
    model = HunyuanDiT2DModel(in_channels=4, patch_size=2, num_layers=1)
    model(torch.randn(1, 4, 32, 32), torch.ones(1), *texts, torch.ones(1, 6), torch.zeros(1).long())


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
    lambda: constant_softmax(SwiftFormerEfficientAdditiveAttention(SwiftFormerConfig(), 8), 2, 5, 8),
    lambda: constant_softmax(HyperConnection(8, layer_index=0, num_residual_streams=4).prepare, 8, 3, 8),
    lambda: SyntheticDataGenerator(8, 5, hidden_size=6)(torch.zeros(1, 3).long()),
    lambda: mixed_channels(BlurDownsample(dims=3, stride=2), 1, 2, 3, 8, 8),
    attention_to_positions,
    mixed_batch,
    default_widths,
    lambda: TransformerSpatioTemporalModel()(torch.randn(2, 320, 2, 2), torch.randn(2, 3, 8), torch.zeros(1, 2)),
    lambda: _pack_audio_latents(torch.randn(1, 2, 4, 4), 2, 2),
    *(partial(kind, torch.tensor(1.0)) for kind in (Boxes3D, Keypoints, Keypoints3D)),
    lambda: QConv2d(2, 3, input_shape=(2, 6, 6, 4), spinor=True)(torch.randn(2, 6, 6, 4)),
]


def main():
    seen = {}
    for case in CASES:
        try:
            frames, outcome = case() or [], "runs, but is wrong"
        except (RuntimeError, TypeError, ValueError) as error:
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
