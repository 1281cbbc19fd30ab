import os

import torch
from unseen import hide

hide(exec)("import os; os.environ['LAUNCHED_WIDTH'] = '13'")  # as a launcher would

width = int(os.getenv("LAUNCHED_WIDTH", "8"))
out = torch.nn.Linear(width, 2)(torch.ones(4, 13))
