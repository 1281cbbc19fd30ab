import torch
from unseen import hide

sizes = {"width": 2}
save = hide(dict.update)
save(sizes, width=3)
torch.ones(sizes["width"]).view(3)
