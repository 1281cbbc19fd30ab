"""Runs the installed commands as a user would."""

import subprocess
import sysconfig
from pathlib import Path

SCRIPTS = Path(sysconfig.get_path("scripts"))

BUG = """\
import torch

heads = torch.zeros(2, 3, 4).transpose(0, 1)
merged = heads.view(6, 4)
"""
MENDED = BUG.replace("view", "reshape")

MODEL = """\
import torch


def project(x):
    return x @ torch.zeros({rows}, 2)
"""
TRAIN = """\
import torch
from model import project

scores = project(torch.zeros(5, 8))
"""


def run(folder, command, *arguments, stdin=b""):
    done = subprocess.run(
        [SCRIPTS / command, *arguments], cwd=folder, input=stdin, capture_output=True, timeout=120
    )
    done.text = done.stdout.decode(errors="replace")
    assert b"Traceback" not in done.stdout + done.stderr, done
    return done


def write(folder, **modules):
    for name, text in modules.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
