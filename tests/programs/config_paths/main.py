import glob
import os
from pathlib import Path

import torch

HERE = Path(__file__).resolve().parent
FOLDER = os.path.dirname(os.path.abspath(__file__))


def text_files():
    with open(os.path.join(FOLDER, "settings", "labels.txt")) as file:
        labels = [line.strip() for line in file]
    width = int((HERE / "settings" / "width.txt").read_text())
    x = torch.ones(len(labels), width)  # shape: (4, 7)
    with open(f"{HERE}/settings/labels.txt", encoding="utf-8") as file:
        next(file)
        x = torch.ones(len(file.readline()), len(file.readlines()))  # shape: (4, 2)
    with (HERE / "settings/x").with_name("labels.txt").open() as file:
        x = torch.ones(len(file.read().splitlines()))  # shape: (4,)
    return x


def listings():
    x = torch.ones(len(os.listdir(HERE / "classes")))  # shape: (3,)
    x = torch.ones(len(glob.glob(f"{FOLDER}/classes/*/*.txt")))  # shape: (3,)
    x = torch.ones(len(glob.glob(f"{FOLDER}/classes/**", recursive=True)))  # shape: (7,)
    x = torch.ones(len(list(HERE.rglob("*.txt"))))  # shape: (5,)
    x = torch.ones(len([p for p in (HERE / "classes").iterdir() if p.is_dir()]))  # shape: (3,)
    x = torch.ones(len(next(os.walk(str(HERE / "classes")))[1]))  # shape: (3,)
    return x


def working_directory():
    before = os.getcwd()
    os.chdir(HERE / "settings")
    x = torch.ones(int(open("width.txt").read()))  # shape: (7,)
    os.chdir(before)
    return x


def a_missing_file_may_exist_elsewhere():
    x = torch.ones(2 if (HERE / "main.py").exists() else 3)  # shape: (2,)
    x = torch.ones(2 if (HERE / "absent").exists() else 3)  # shape: (?,)
    return x


def a_written_file_is_unknown():
    path = HERE / "settings" / "width.txt"
    with open(path, "a"):
        pass
    x = torch.ones(int(path.read_text()))  # shape: (?,)
    return x
