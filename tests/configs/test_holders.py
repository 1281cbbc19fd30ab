"""The libraries that hold a config behave as the real ones do."""

import pytest
from config_runs import assert_agree

FILES = {
    "c.yaml": "MODEL:\n  WIDTH: 32\n  SIZE: (3, 4)\n  STAGES: [1, 2]\n  RATE: 1e-3\n",
    "base.py": "depth = 2\nmodel = dict(type='Net', body=dict(width=8, norm=1), head=dict(n=3))\n",
    "sub/top.py": "_base_ = ['../base.py']\ntwice = _base_.depth * 2\n"
    "model = dict(body=dict(width=16), head=dict(_delete_=True, m=[dict(a=1)]))\n",
}
CASES = {
    "easydict": """
from easydict import EasyDict as edict
c = edict({'a': {'b': [{'c': 1}]}}, k=2)
c.e = {'f': 3}
c.update(g={'h': 4})
out = c.a.b[0].c, c.e.f, c.g.h, hasattr(c, 'z'), getattr(c, 'y', 5), dict(**c.e)
""",
    "munch": """
from munch import Munch, munchify
c = munchify({'a': {'b': [{'c': 1}]}})
c.d = 2
out = c.a.b[0].c, c.toDict(), Munch(x={'y': 1}).x
""",
    "addict": """
from addict import Dict
c = Dict({'a': {'b': 1}})
c.x.y.z = 2
absent = c.nothing
c.update({'a': {'c': 3}})
out = c.to_dict(), bool(absent)
""",
    "box": """
from box import Box
c = Box.from_yaml(filename='c.yaml')
c.merge_update({'MODEL': {'WIDTH': 5}})
c.n = {'m': 1}
out = c.MODEL.WIDTH, c.n.m
""",
    "ml_collections": """
import ml_collections
c = ml_collections.ConfigDict()
c.z = 1.0
c.model = m = ml_collections.ConfigDict({'size': (1, 2), 'inner': {'k': 1}})
m.width = 8
c.z = 2
c.update_from_flattened_dict({'model.inner.k': 3})
c.update({'model': {'width': 9}})
out = c.model.width, c.z, list(c.keys()), c.model.inner.to_dict(), c.get('q', 4), c.model.size
""",
    "yacs": """
from yacs.config import CfgNode as CN
_C = CN()
_C.MODEL = CN()
_C.MODEL.WIDTH = 1
_C.MODEL.SIZE = [1, 1]
_C.MODEL.STAGES = (0,)
_C.MODEL.RATE = 0.1
_C.NAME = 'a'
c = _C.clone()
c.merge_from_file('c.yaml')
c.merge_from_list(['MODEL.WIDTH', '48', 'NAME', 'run b'])
c.freeze()
out = c, _C.MODEL.WIDTH
""",
    "mmengine": """
from mmengine import Config
c = Config.fromfile('sub/top.py')
c.merge_from_dict({'model.body.norm': 5, 'model.head.m.0.a': 2})
out = c.model.to_dict(), c.twice, c.model.head.m[0].a, c.get('none')
""",
    "pydantic": """
from enum import Enum
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Optional, Union
from pydantic import BaseModel, ConfigDict, Field, PositiveInt, field_validator, model_validator
class Kind(Enum):
    A = 'a'
class Conv(BaseModel):
    type: Literal['conv']
    size: tuple[int, int] = (3, 3)
class Dense(BaseModel):
    type: Literal['dense']
    width: Annotated[int, Field(gt=0)] = 8
class Config(BaseModel):
    model_config = ConfigDict(extra='allow')
    shared: ClassVar[int] = 1
    width: PositiveInt
    rate: float = 1
    decay: float
    flag: bool = False
    heads: int = Field(2, alias='n_heads')
    layers: list[Union[Conv, Dense]] = Field(default_factory=list)
    last: Optional['Dense'] = None
    each: int | None = None
    folder: Path = Path('.')
    kind: Kind = Kind.A
    @field_validator('width')
    @classmethod
    def doubled(cls, value):
        return value * 2
    @model_validator(mode='after')
    def derive(self):
        self.each = self.width // self.heads
        return self
c = Config(**{'width': '32', 'decay': '1e-3', 'flag': 'yes', 'n_heads': 4.0, 'more': 1, 'kind': 'a',
              'folder': 'x', 'last': {'type': 'dense'},
              'layers': [{'type': 'conv', 'size': [1, '2']}, {'type': 'dense', 'width': 4}]})
d = Config.model_validate({'width': 2, 'decay': 0}).model_copy(update={'rate': 3})
out = (c.model_dump(exclude={'folder', 'kind'}), (c.folder / 'y').name, c.kind is Kind.A,
       c.layers[0].size, d.decay, d.rate, d.each)
""",
    "pydantic 1": """
from typing import List, Optional
from pydantic.v1 import BaseModel, root_validator, validator
class Config(BaseModel):
    width: int
    sizes: List[int] = [1]
    inner: Optional[int] = None
    total: int = 0
    @validator('inner', always=True)
    def default_inner(cls, value, values):
        return value or values['width'] * 4
    @root_validator
    def add(cls, values):
        values['total'] = sum(values['sizes'])
        return values
out = Config.parse_obj({'width': '3', 'sizes': ('1', 2)}).dict()
""",
    "pydantic dataclass": """
from pydantic.dataclasses import dataclass
@dataclass
class Config:
    width: int
    size: tuple[int, ...] = ()
c = Config('3', size=['1', 2])
out = c.width, c.size
""",
    "dacite": """
from dataclasses import dataclass
from dacite import from_dict
@dataclass
class Inner:
    width: int = 1
@dataclass
class Config:
    inner: Inner
    many: list[Inner]
    n: int = 2
c = from_dict(Config, {'inner': {'width': 3}, 'many': [{}], 'unused': 1})
out = c.inner.width, c.many[0].width, c.n
""",
}
NOT_REQUIRED = {"mmengine"}  # too heavy to be a dependency of the tests


@pytest.mark.parametrize("name", CASES)
def test_as_the_real_library(tmp_path, name):
    if name in NOT_REQUIRED:
        pytest.importorskip(name)
    assert_agree(tmp_path, {**FILES, "main.py": CASES[name]})
