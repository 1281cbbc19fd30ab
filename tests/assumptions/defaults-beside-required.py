import argparse

import torch
from unseen import hide

hide(exec)("import sys; sys.argv[1:] = ['--name', 'first', '--width', '13']")  # as a user would

parser = argparse.ArgumentParser()
parser.add_argument("--name", required=True)
parser.add_argument("--width", type=int, default=8)
weight = torch.ones(parser.parse_args().width, 2)
out = torch.ones(4, 13) @ weight
