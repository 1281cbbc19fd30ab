"""Labels and ids keep their range only while nothing has picked among them or changed them."""

import pytest
from agreement import assert_range, cases, checked

SETUP = """
from torch.utils.data import DataLoader, Subset, TensorDataset
torch.manual_seed(0)
np.random.seed(0)
y = torch.randint(0, 5, (400,))
a = np.arange(10)
def batches(data):
    return torch.cat([batch[0] for batch in DataLoader(data, 50)])
"""
RANGES = """
y
y.float().to('cpu').view(20, 20).t() + 2
y[torch.randperm(400)[:300]]
np.random.randint(1, 7, 300)
a[2:5]
a[:, None] - 0
np.arange(int(a.max()) + 1)
torch.stack([y, y + 1])
~ y[y < 3]
~ y % 3
~ y.clamp(max=2)
~ y.clamp_(max=2) ;; y
~ y[:][y > 2] = 0 ;; y
~ v = y.numpy() ;; v[v > 2] = 0 ;; y
~ v = y.split(400)[0] ;; v.zero_() ;; y
~ v = y if np.random.rand() < 2 else y + 1 ;; v -= v ;; y
~ y.numpy().fill(1) ;; y
~ np.minimum(a, 3, out=a) ;; a
~ np.putmask(a, a > 3, 0) ;; a
~ np.random.shuffle(a) ;; a.sort() ;; a[:3]
~ a[np.random.randint(0, 3, 50)]
~ a[::-1][5:]
~ [label for label in y if label < 3]
~ [label for label in map(int, y) if label in (0, 1)]
~ batches(Subset(TensorDataset(y), torch.where(y < 2)[0]))
~ batches(Subset(TensorDataset(y), [n for n in range(400) if y[n] < 2]))
~ torch.tensor([0, 1, 9])[:2]
~ y.bool()
"""
CLASSIFIER = """
from torch.utils.data import DataLoader, Subset
from torchvision import datasets, transforms
data = {}("data", transform=transforms.ToTensor(){})
{}
for _, labels in DataLoader(data, 64):
    F.cross_entropy(torch.zeros(len(labels), {}), labels)
"""


@pytest.mark.parametrize("case", cases(RANGES))
def test_range(tmp_path, case):
    assert_range(tmp_path, SETUP, case)


def severities(folder, source):
    return [finding.severity for finding in checked(folder, source).findings]


@pytest.mark.parametrize(
    "data",
    [
        "TensorDataset(y, y)",
        "[(0.5, 0), (0.5, 1), (0.5, 4)] * 2",
        "[(0.5, n % 5) for n in range(40)]",
    ],
)
def test_through_a_loader(tmp_path, data):
    source = f"{SETUP}for _, labels in DataLoader({data}, 3):\n    F.one_hot(labels, {{}})\n"
    assert severities(tmp_path, source.format(4)) == ["warning"]
    assert severities(tmp_path, source.format(5)) == []


def test_only_a_value_that_is_surely_there_is_an_error(tmp_path):
    embed = "torch.nn.Embedding(4, 2)({})"
    assert severities(tmp_path, embed.format("torch.from_numpy(np.arange(5))")) == ["error"]
    assert severities(tmp_path, embed.format("torch.randint(5, (3,))")) == ["warning"]


@pytest.mark.parametrize(
    ("dataset", "options", "count"),
    [
        ("datasets.MNIST", "", 10),
        ("getattr(datasets, 'CIFAR100')", "", 100),
        ("datasets.EMNIST", ", split='letters'", 27),
        ("datasets.SVHN", ", target_transform=lambda label: label + 1", 11),
        ("datasets.EuroSAT", "", 10),
    ],
)
def test_a_standard_data_set(tmp_path, dataset, options, count):
    assert not severities(tmp_path, CLASSIFIER.format(dataset, options, "", count))
    assert severities(tmp_path, CLASSIFIER.format(dataset, options, "", count - 1)) == ["warning"]


@pytest.mark.parametrize("dataset", ["datasets.MNIST", "datasets.CIFAR10"])
@pytest.mark.parametrize(
    "narrowing",
    [
        "data = Subset(data, [n for n, label in enumerate(data.targets) if label < 2])",
        "data = [(image, label) for image, label in data if label < 2]",
        "keep = np.array(data.targets) < 2; data.targets = np.array(data.targets)[keep]",
        "data.targets[:] = data.targets[:1] * 0",
        "data.target_transform = lambda label: label % 2",
    ],
)
def test_some_of_the_classes(tmp_path, dataset, narrowing):
    assert not severities(tmp_path, CLASSIFIER.format(dataset, "", narrowing, 2))


def test_a_subclass_that_loads_its_own_data(tmp_path):
    own = "from torchvision import datasets\nclass Own(datasets.MNIST):\n    resources = []\n"
    assert not severities(tmp_path, own + CLASSIFIER.format("Own", "", "", 2))
