"""One declaration for each library that is modelled, by rules, natively or in the prelude."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Library:
    """`roots` are never read from the environment: a name in them that no model has is unknown.

    A root may be a part of a package, such as `torchvision.datasets`, and the rest is then read.
    """

    roots: str  # dotted names, with spaces between them
    synonyms: Mapping[str, str] = field(default_factory=dict)  # other spellings of its modules
    only_reads: bool = False  # its functions leave the objects that they are given as they are
    has_tensors: bool = False  # a file that names it may have something to check
    is_only_copied: bool = False  # a project's module of this name is the library itself
    # A package that is read, and the prelude's module whose names prevail anywhere within it.
    replaced: Mapping[str, str] = field(default_factory=dict)


_CHANGING_MODULES = {"argparse", "bisect", "heapq", "operator"}
_OMEGACONF_MODULES = "base basecontainer dictconfig listconfig omegaconf"
_LAYER_MODULES = (
    "activation batchnorm container conv dropout flatten instancenorm linear loss module "
    "normalization padding pooling rnn sparse transformer upsampling utils"
)

_SHAPELESS = (
    "aiohttp boto3 botocore flax google grpc httpx jax moviepy networkx optax pyarrow pygame "
    "requests scipy skimage sympy tensorflow urllib3"
)
_REPORTING = (
    "IPython comet_ml matplotlib mlflow neptune plotly rich seaborn tensorboard tensorboardX "
    "visdom wandb colorama prettytable tabulate tensorboard_logger termcolor "
    "ptflops thop torchinfo torchsummary torchviz"
)
_DATA_SETS = ("celeba", "cifar", "imagenet", "mnist", "stl10", "svhn", "usps")
_DISTRIBUTIONS = (
    "mixture_same_family relaxed_bernoulli relaxed_categorical transformed_distribution transforms"
).split()
_SPACES = ("box", "discrete", "multi_binary", "multi_discrete", "space", "utils")
_GYM_MODULES = ("core", "spaces", "vector", "wrappers")

_LIGHTNING_PACKAGES = (
    "lightning lightning.pytorch lightning.fabric pytorch_lightning lightning_fabric"
)
_LIGHTNING_MODULES = (
    ". .callbacks .callbacks.base .callbacks.callback .cli .core .core.datamodule .core.lightning "
    ".core.mixins .core.module .fabric .trainer .trainer.trainer .utilities .utilities.distributed "
    ".utilities.parsing .utilities.rank_zero"
)
_LIGHTNING_SPELLINGS = {
    package + module.rstrip(".")
    for package in _LIGHTNING_PACKAGES.split()
    for module in _LIGHTNING_MODULES.split()
} - {"lightning"}
_TRAINER_MODULES = (
    "data.data_collator hf_argparser trainer trainer_callback trainer_seq2seq training_args "
    "training_args_seq2seq"
)
_TRAINER_NAMES = (
    "DataCollatorForLanguageModeling DataCollatorForSeq2Seq DataCollatorForTokenClassification "
    "DataCollatorWithPadding DefaultDataCollator EarlyStoppingCallback HfArgumentParser "
    "Seq2SeqTrainer Seq2SeqTrainingArguments Trainer TrainerCallback TrainingArguments "
    "default_data_collator"
)

LIBRARIES = (
    Library(_SHAPELESS),  # long to read, and their source fixes no shape; a later entry prevails
    Library("_shapecheck _environment _iteration _options _training"),
    Library(" ".join(sys.stdlib_module_names - _CHANGING_MODULES), only_reads=True),
    Library(" ".join(_CHANGING_MODULES)),
    Library("typing_extensions", {"typing_extensions": "typing"}),
    Library("packaging pkg_resources"),  # costly to follow, and versions differ by machine anyway
    Library(
        "torch",
        {
            "torch.functional.F": "torch.nn.functional",
            "torch.functional": "torch",
            "torch.nn.functional.torch": "torch",
            "torch.autograd.function": "torch.autograd",
            **{f"torch.distributions.{name}": "torch.distributions" for name in _DISTRIBUTIONS},
            "torch.sparse.torch": "torch",
            "torch.nn.utils.stateless": "torch.func",
            "torch.nn.parameter": "torch.nn",
            "torch.nn.parallel": "torch.nn",
            "torch.nn.parallel.data_parallel": "torch.nn",
            "torch.nn.parallel.distributed": "torch.nn",
            "torch.distributed.nn.functional": "torch.distributed.nn",
            "torch.distributed._composable.fsdp": "torch.distributed.fsdp",
            "torch.distributed.fsdp.fully_sharded_data_parallel": "torch.distributed.fsdp",
            "torch.utils.data.dataloader": "torch.utils.data",
            "torch.utils.data.dataset": "torch.utils.data",
            **{f"torch.nn.modules.{name}": "torch.nn" for name in _LAYER_MODULES.split()},
        },
        only_reads=True,
        has_tensors=True,
    ),
    Library(
        "torchvision.datasets torchvision.transforms",
        {
            "torchvision.transforms.transforms": "torchvision.transforms",
            **{f"torchvision.datasets.{name}": "torchvision.datasets" for name in _DATA_SETS},
        },
    ),
    Library("numpy", only_reads=True, has_tensors=True),
    Library("einops", {"einops.einops": "einops"}, only_reads=True, has_tensors=True),
    Library("jaxtyping", has_tensors=True),
    Library("PIL"),
    Library("yaml ruamel toml tomli dacite easydict munch addict box yacs", only_reads=True),
    Library(
        "omegaconf",
        {f"omegaconf.{name}": "omegaconf" for name in _OMEGACONF_MODULES.split()},
        only_reads=True,
    ),
    Library("hydra", only_reads=True, has_tensors=True),  # a config may name all of the model
    Library("pydantic", {f"pydantic.{name}": "pydantic" for name in ("v1", "main", "fields")}),
    Library("ml_collections", {"ml_collections.config_dict": "ml_collections"}),
    Library(
        "mmengine.config mmengine.Config mmengine.ConfigDict mmcv.Config mmcv.ConfigDict",
        {"mmengine.config": "mmengine", "mmcv": "mmengine"},
    ),
    Library("rootutils pyrootutils", {"pyrootutils": "rootutils"}),
    Library(
        "lightning pytorch_lightning lightning_fabric",
        dict.fromkeys(_LIGHTNING_SPELLINGS, "lightning"),
        only_reads=True,
    ),
    Library("absl click fire rich_click typer tyro", {"rich_click": "click"}, only_reads=True),
    Library("torchmetrics lightning_utilities", only_reads=True),
    Library(
        "accelerate", {"accelerate.accelerator": "accelerate", "accelerate.state": "accelerate"}
    ),
    Library("accelerate.logging accelerate.Accelerator", only_reads=True),
    Library(
        " ".join(f"transformers.{name}" for name in f"{_TRAINER_MODULES} {_TRAINER_NAMES}".split()),
        {f"transformers.{name}": "transformers" for name in _TRAINER_MODULES.split()},
        only_reads=True,
    ),
    Library("_transformers", replaced={"transformers": "_transformers"}),
    Library("_timm", replaced={"timm": "_timm"}),
    Library("_torchvision", replaced={"torchvision": "_torchvision"}),
    Library("datasets peft"),
    Library(
        "apex",
        {
            f"apex.{name}": "apex"
            for name in ("amp", "normalization", "normalization.fused_layer_norm", "parallel")
        },
    ),
    Library("huggingface_hub", only_reads=True, is_only_copied=True),
    Library("evaluate safetensors tokenizers", only_reads=True),
    Library("tqdm prefetch_generator", only_reads=True),
    Library("pandas sklearn h5py soundfile", only_reads=True),
    Library("imageio", {"imageio.v2": "imageio", "imageio.v3": "imageio"}, only_reads=True),
    Library("cv2 librosa torchaudio"),
    Library("gymnasium", {f"gymnasium.spaces.{name}": "gymnasium.spaces" for name in _SPACES}),
    Library("gym", {f"gym.{name}": f"gymnasium.{name}" for name in _GYM_MODULES}),
    Library("stable_baselines3.common.atari_wrappers stable_baselines3.common.buffers"),
    Library(_REPORTING, only_reads=True),
    Library("fastapi flask uvicorn", only_reads=True),
)

# An imported module whose top level makes such a call is run whole, and not a name at a time.
ORDERED_CALLS = frozenset({"add_argument", "parse_args", "parse_known_args"})

# These turn their first two arguments into NumPy arrays.
_ARRAY_MAKERS = re.compile(
    r"sklearn\.metrics\.(\w+_(score|curve|error)|confusion_matrix|classification_report)"
    r"|matplotlib\.pyplot\.(imshow|plot|scatter)"
)
_OBJECT_MAKERS = re.compile(r"torch\.optim\.(\w+\.)?[A-Z]\w+|.*\.(GradScaler|SummaryWriter)")
_MAY_MOVE_LAYERS = (
    "torch.ao.",
    "torch.distributed.",
    "torch.nn.",
    "torch.quantization.",
    "torchinfo.",
    "torchsummary.",
)

_BY_ROOT = {root: library for library in LIBRARIES for root in library.roots.split()}

SYNONYMS = {name: meant for library in LIBRARIES for name, meant in library.synonyms.items()}
REPLACED = {name: model for library in LIBRARIES for name, model in library.replaced.items()}
TENSOR_LIBRARIES = tuple(root for root, library in _BY_ROOT.items() if library.has_tensors)
ONLY_COPIED = frozenset(root for root, library in _BY_ROOT.items() if library.is_only_copied)


def library_of(dotted: str) -> Library | None:
    """The library with the longest root that holds this name."""
    while dotted and dotted not in _BY_ROOT:
        dotted = dotted.rpartition(".")[0]
    return _BY_ROOT.get(dotted)


def is_modelled(dotted: str) -> bool:
    return library_of(dotted) is not None


def only_reads(dotted: str) -> bool:
    library = library_of(dotted)
    return library is not None and library.only_reads


def makes_arrays(dotted: str) -> bool:
    return _ARRAY_MAKERS.fullmatch(dotted) is not None


def makes_object(dotted: str) -> bool:
    return _OBJECT_MAKERS.fullmatch(dotted) is not None


def leaves_layers(dotted: str) -> bool:
    """Whether a function surely neither moves nor freezes the layers that it is given."""
    may_move = dotted.startswith(_MAY_MOVE_LAYERS) and "clip_grad" not in dotted
    return only_reads(dotted) and not may_move
