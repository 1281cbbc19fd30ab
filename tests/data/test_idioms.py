"""What training scripts do to their data, held against the real libraries."""

import pytest
from agreement import assert_agreement, cases, checked

PICTURES = """
import random
from PIL import Image, ImageOps
from torchvision import transforms as T
from torchvision.transforms import functional as TF, v2
image = Image.new("RGB", (12, 10))
turns = [lambda i, k=k: i.rotate(k) for k in range(14)]
"""
PICTURE_CASES = """
T.ToTensor()(random.choice(turns)(image))
table = [(f, 0, 1.5) for f in turns] ;; f, low, high = random.choice(table) ;; f(image)
T.RandomChoice([T.ColorJitter(0.1) for _ in range(9)])(image)
~ T.RandomChoice([T.Pad(1), T.Pad(2)])(image)
T.RandomOrder([T.CenterCrop(4), T.RandomHorizontalFlip(), T.Grayscale(3)][1:])(image)
~ T.RandomOrder([T.CenterCrop(4), T.Pad(1)])(image)
torch.stack([TF.to_tensor(part) for part in T.TenCrop(4)(image)])
torch.stack(T.FiveCrop((4, 5))(TF.to_tensor(image)))
TF.crop(image, *T.RandomCrop.get_params(image, (4, 5)))
~ TF.crop(image, *T.RandomResizedCrop.get_params(image, (0.1, 1), (1, 2)))
np.zeros(TF.get_image_size(image))
np.zeros(TF.get_image_size(TF.to_tensor(image)))
ImageOps.expand(image, (1, 2))
v2.MixUp(num_classes=7)(torch.ones(2, 3, 4, 4), torch.ones(2).long())[1]
v2.CutMix(num_classes=7)([torch.ones(2, 3, 4, 4), torch.ones(2).long()])[0]
[image, image]
ImageOps.expand(image, (1, 2, 3, 4))
~ eval("id")(image) ;; TF.to_tensor(TF.center_crop(image, 4))
~ eval("id")(image) ;; TF.to_tensor(TF.resize(image, 4))
~ eval("id")(image) ;; TF.to_tensor(TF.pad(image, 4))
"""
ARRAYS = """
import scipy.linalg
import scipy.signal
from scipy import ndimage, stats
from sklearn import datasets, utils
from torch import distributions as D
rows = np.ones((5, 3), np.float32)
normal = D.Normal(torch.zeros(5, 3), 1.0)
"""
ARRAY_CASES = """
np.c_[rows, np.ones(5)]
np.r_[rows, rows]
~ np.r_[0:4, 5]
np.zeros(np.cumsum([1, 2, 3])[-1])
(torch.ones(4, 1, 3) * rows).float()
~ torch.ones(3) - np.ones((2, 3))
ndimage.gaussian_filter(rows, 1)
ndimage.rotate(rows, 30, reshape=False)
~ ndimage.rotate(rows, 30)
scipy.signal.lfilter([1], [1, -0.9], rows, axis=0).astype("float32")
stats.truncnorm.rvs(-2, 2, size=(4, 2))
stats.norm(0, 1).rvs(size=3)
datasets.make_swiss_roll(7)[0]
utils.shuffle(rows)
utils.shuffle(rows, np.arange(5), n_samples=2)[1]
D.RelaxedBernoulli(0.5, logits=torch.ones(5, 3)).sample((2,))
D.RelaxedOneHotCategorical(torch.tensor(0.5), torch.ones(5, 3)).log_prob(torch.ones(5, 3) / 3)
D.MixtureSameFamily(D.Categorical(torch.ones(5, 3)), normal).sample((2,))
D.MixtureSameFamily(D.Categorical(torch.ones(5, 3)), normal).log_prob(torch.ones(2, 5))
D.MixtureSameFamily(D.Categorical(torch.ones(5)), D.Independent(normal, 1)).sample((2,))
D.TransformedDistribution(normal, [D.transforms.TanhTransform()]).log_prob(torch.zeros(3))
~ D.TransformedDistribution(D.Independent(normal, 1), D.StickBreakingTransform()).sample()
torch.optim.swa_utils.AveragedModel(torch.nn.Linear(3, 2))(torch.ones(5, 3)).detach()
sum(p.norm() for p in torch.nn.Linear(3, 2).parameters()).detach().float()
scipy.linalg.lu(np.eye(3))[2].astype("float32")
"""
WEIGHTS = """
from torch import nn
net = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Linear(4, 2, bias=False), nn.GRU(2, 5))
net.scale = nn.Parameter(torch.ones(7))
net.register_buffer("mask", torch.ones(6))
net.again = net[0]
def step(loss):
    return torch.autograd.grad(loss, net[:3].parameters())
"""
WEIGHT_CASES = """
[p.numel() for p in net.parameters()]
np.zeros([len(name) for name, _ in net.named_parameters()][:6])
np.zeros([len(p) for p in net.parameters()][5:])
np.zeros([p.shape[-1] for p in net.parameters()][5:])
step(net[:3](torch.ones(2, 3)).sum())[4]
torch.func.functional_call(net[2], {"weight": torch.ones(9, 4)}, torch.ones(4))
torch.func.functional_call(net[2], {"weight": torch.ones(4)}, torch.ones(4)) ;; net[2].weight.data
"""


@pytest.mark.parametrize("case", cases(PICTURE_CASES))
def test_pictures(tmp_path, case):
    pytest.importorskip("torchvision")
    assert_agreement(tmp_path, PICTURES, case)


@pytest.mark.parametrize("case", cases(ARRAY_CASES))
def test_arrays(tmp_path, case):
    pytest.importorskip("sklearn")
    assert_agreement(tmp_path, ARRAYS, case)


@pytest.mark.parametrize("case", cases(WEIGHT_CASES))
def test_weights(tmp_path, case):
    assert_agreement(tmp_path, WEIGHTS, case)


def test_a_table_function_given_no_table_gives_an_unknown(tmp_path):
    source = """
import pandas as pd
from elsewhere import key
frame = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
for use in (frame.loc, frame.iloc, frame):
    part = use[key] if key else use[:1]
pd.concat([frame, key])
pd.get_dummies(key)
pd.DataFrame.drop(key, columns="a")
pd.DataFrame.rename(3, columns={"a": "c"})
"""
    assert checked(tmp_path, source).findings == []
