"""Compare `--summary` with torch, on models from torchvision, timm and transformers.

Each model is a short script. torch runs it on the meta device, with a hook on every module.
A model agrees if the totals, the layers' names, order and counts, and the first output shape of
every called layer are torch's own. A claim that differs is wrong, also of a type; `null` is unknown.
Two things are counted without spoiling agreement: a layer of unknown type ("unnamed"), and a shape
for a layer behind an undecided test, which torch's run did not call ("uncalled").
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any


def vision(name: str, size: int = 224, options: str = "") -> tuple[str, str]:
    built = f"import torchvision\nmodel = torchvision.models.{name}({options})"
    return built, f"model(torch.zeros(2, 3, {size}, {size}))"


def timm(name: str, size: int = 224) -> tuple[str, str]:
    built = f"import timm\nmodel = timm.create_model({name!r})"
    return built, f"model(torch.zeros(2, 3, {size}, {size}))"


def hub(family: str, head: str, options: str = "", call: str = "input_ids=ids") -> tuple[str, str]:
    config, model = f"{family}Config", family + head
    built = f"from transformers import {config}, {model}\nmodel = {model}({config}({options}))"
    return built, f"ids = torch.zeros(2, 16, dtype=torch.long)\nmodel({call})"


LLAMA_70B = (
    "hidden_size=8192, intermediate_size=28672, num_hidden_layers=80, num_attention_heads=64, num_key_value_heads=8"
)
IMAGES = "pixel_values=torch.zeros(2, 3, 224, 224)"

SETS = {
    "first": {
        "resnet50": vision("resnet50"),
        "vgg16_bn": vision("vgg16_bn"),
        "densenet121": vision("densenet121"),
        "mobilenet_v3_large": vision("mobilenet_v3_large"),
        "efficientnet_b0": vision("efficientnet_b0"),
        "vit_b_16": vision("vit_b_16"),
        "swin_t": vision("swin_t"),
        "convnext_tiny": timm("convnext_tiny"),
        "deit_small": timm("deit_small_patch16_224"),
        "resnext50": timm("resnext50_32x4d"),
        "mixer_b16": timm("mixer_b16_224"),
        "regnety_016": timm("regnety_016"),
        "efficientnetv2_s": timm("efficientnetv2_s"),
        "bert": hub("Bert", "ForSequenceClassification"),
        "roberta": hub("Roberta", "ForMaskedLM"),
        "gpt2": hub("GPT2", "LMHeadModel"),
        "llama_70b": hub("Llama", "ForCausalLM", LLAMA_70B),
        "t5": hub("T5", "ForConditionalGeneration", "", "input_ids=ids, decoder_input_ids=ids"),
        "distilbert": hub("DistilBert", "Model"),
        "vit": hub("ViT", "ForImageClassification", "", IMAGES),
    },
    "second": {  # chosen after the first was mended
        "googlenet": vision("googlenet", options="init_weights=False"),
        "shufflenet": vision("shufflenet_v2_x1_0"),
        "convnext_small": vision("convnext_small"),
        "mobilenetv2": timm("mobilenetv2_100"),
        "beit": timm("beit_base_patch16_224"),
        "poolformer": timm("poolformer_s12"),
        "qwen2": hub("Qwen2", "ForCausalLM", "num_hidden_layers=4"),
        "bart": hub("Bart", "ForConditionalGeneration", "", "input_ids=ids, decoder_input_ids=ids"),
        "albert": hub("Albert", "ForMaskedLM"),
        "clip_vision": hub("CLIPVision", "Model", "", IMAGES),
    },
}


def first_shape(output: Any) -> list[int] | None:
    import torch

    if isinstance(output, torch.Tensor):
        return list(output.shape)
    parts = output.values() if isinstance(output, dict) else output
    shapes = map(first_shape, parts if isinstance(output, dict | tuple | list) else ())
    return next((shape for shape in shapes if shape is not None), None)


def truth(built: str, call: str) -> dict[str, dict[str, Any]]:
    import torch
    from torch._subclasses import FakeTensorMode

    scope: dict[str, Any] = {"torch": torch}
    exec(built.partition("\n")[0], scope)
    with torch.device("meta"):
        exec(built, scope)
    layers = {}
    for name, module in scope["model"].named_modules():
        layer = layers[name] = {
            "type": type(module).__name__,
            "parameters": sum(p.numel() for p in module.parameters()),
            "trainable": sum(p.numel() for p in module.parameters() if p.requires_grad),
        }

        def note(module: Any, inputs: Any, output: Any, layer: dict[str, Any] = layer) -> None:
            layer.setdefault("shape", first_shape(output))

        module.register_forward_hook(note)
    # Fake tensors keep transformers from looking at values, which meta tensors do not have.
    with torch.no_grad(), torch.device("meta"), FakeTensorMode(allow_non_fake_inputs=True):
        exec(call, scope)
    return layers


def claims(built: str, call: str) -> dict[str, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.py").write_text(f"import torch\n{built}\n{call}\n")
        command = ["shapecheck", "--summary", "--format", "json", "--no-cache", "main.py"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    records = json.loads(done.stdout)
    if len(records) != 1:
        return {}
    whole = records[0] | {"type": records[0]["model"]}
    return {"": whole} | {layer["name"]: layer for layer in whole["layers"]}


def verdict(claim: Any, real: Any) -> str:
    if claim == real:
        return "exact"
    if isinstance(claim, list) and isinstance(real, list) and len(claim) == len(real):
        is_open = all(own == size or not isinstance(own, int) for own, size in zip(claim, real, strict=True))
        return "unknown" if is_open else "wrong"
    return "unknown" if claim is None else "wrong"


def compare(ours: dict[str, dict[str, Any]], real: dict[str, dict[str, Any]]) -> list[tuple[str, str]]:
    results = [("wrong", f"{name} is no layer") for name in ours if name not in real and ours[name]["type"]]
    if [name for name in ours if name in real] != [name for name in real if name in ours]:
        results.append(("wrong", "the order differs"))
    for name, layer in real.items():
        for field in ("type", "parameters", "trainable", "shape"):
            claim, value = ours.get(name, {}).get(field), layer.get(field)
            if field == "shape" and field not in layer and claim is not None:
                results.append(("uncalled", name))
                continue
            result = "unnamed" if field == "type" and name in ours and claim is None else verdict(claim, value)
            results.append((result, f"{name or 'model'} {field}: {claim}, not {value}"))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=SETS, default="first")
    parser.add_argument("--only", nargs="+", metavar="MODEL")
    options = parser.parse_args()
    models = {k: v for k, v in SETS[options.set].items() if k in (options.only or [k])}
    agreeing = totals = wrong = 0
    for name, script in models.items():
        ours, real = claims(*script), truth(*script)
        results = compare(ours, real)
        counts = Counter(result for result, _ in results)
        agreeing += not (counts["wrong"] or counts["unknown"])
        totals += ours.get("", {}).get("parameters") == real[""]["parameters"]
        wrong += counts["wrong"] > 0
        print(f"{name}: {real['']['parameters']:,} parameters, {dict(counts)}", flush=True)
        for kind in ("wrong", "unknown"):
            for text in [text for result, text in results if result == kind][:3]:
                print(f"  {kind}: {text}")
    print(f"{agreeing}/{len(models)} agree in all; {totals} totals are exact; {wrong} have a wrong claim")
    return int(agreeing < len(models))


if __name__ == "__main__":
    sys.exit(main())
