"""Pretrained models, against the real library and the real configs."""

import subprocess
import sys

import known_models
import pytest
from harness import problems

from shapecheck.interpreter.models.pretrained import hub

PROGRAM = """
from pathlib import Path
import torch
import transformers
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer
FOLDER = Path(__file__).parent / "bert"
def _batch(length):
    tokenizer = AutoTokenizer.from_pretrained(FOLDER)
    return tokenizer(["a", "a a"], padding="max_length", max_length=length, truncation=True,
                     return_tensors="pt")
def outputs():
    output = AutoModel.from_pretrained(FOLDER)(**_batch(6), output_hidden_states=True)
    last = output.last_hidden_state  # shape: (2, 6, 8) float32
    pooled = output[1]  # shape: (2, 8)
    layers = torch.stack(output.hidden_states)  # shape: (3, 2, 6, 8)
def by_hand():
    tokenizer = AutoTokenizer.from_pretrained(FOLDER)
    tokens = ["[CLS]", *tokenizer.tokenize("a a")]
    ids = torch.tensor(tokenizer.convert_tokens_to_ids(tokens))  # shape: (?,)
    pair = torch.tensor(tokenizer.convert_tokens_to_ids(["a", "a"]))  # shape: (2,)
def too_long():
    AutoModel.from_pretrained(FOLDER)(**_batch(20))  # error: SHP401
def labels():
    model = AutoModelForSequenceClassification.from_pretrained(FOLDER, num_labels=3)
    logits = model(**_batch(6), return_dict=False)[0]  # shape: (2, 3)
    model(**_batch(6), labels=torch.tensor([0, 3]))  # error: SHP304
def resized():
    model = transformers.AutoModelForMaskedLM.from_pretrained(FOLDER)
    model.resize_token_embeddings(11)
    logits = model(**_batch(6)).logits  # shape: (2, 6, 11)
"""


def test_a_local_model_agrees_with_the_library(tmp_path):
    import transformers

    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8, "vocab_size": 6}
    config = transformers.BertConfig(num_hidden_layers=2, max_position_embeddings=16, **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path / "bert")
    (tmp_path / "bert/vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n")
    (tmp_path / "main.py").write_text(PROGRAM)
    assert problems(tmp_path / "main.py") == []


def test_a_config_is_found_in_the_cache(tmp_path, monkeypatch):
    folder = tmp_path / "hub/models--owner--name"
    (folder / "snapshots" / ("a" * 40)).mkdir(parents=True)
    (folder / "snapshots" / ("a" * 40) / "config.json").write_text('{"model_type": "gpt2"}')
    (folder / "refs").mkdir()
    (folder / "refs/main").write_text("a" * 40)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    (tmp_path / "main.py").write_text(
        "import torch, transformers\n"
        "for name in ('owner/other', 'owner/name'):\n"
        "    config = transformers.AutoConfig.from_pretrained(name)\n"
        "    torch.nn.Linear(3, 1)(torch.ones(config.hidden_size))\n"
    )
    # A new process, since workers that are already there have the old environment.
    script = "import shapecheck; print(*(f.message for f in shapecheck.check_paths(['main.py'])))"
    assert "768" in subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)


def test_the_table_is_what_the_hub_has():
    from huggingface_hub import hf_hub_download

    try:
        for name in hub.known_models():
            hf_hub_download(name, "config.json")
    except Exception as error:
        pytest.skip(f"the Hugging Face hub cannot be reached: {type(error).__name__}")
    assert {name: known_models.entry_for(name) for name in hub.known_models()} == hub.known_models()
