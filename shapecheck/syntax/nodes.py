"""The compact tree that the interpreter walks and the cache stores.

Each node has an `id` that is unique in its file; positions are looked up by it only when needed.
The classes follow Python's `ast`, with operators as their source text.
"""

from __future__ import annotations

from msgspec import Struct


class Node(Struct, array_like=True, tag=True, gc=False, eq=False):
    id: int


class Constant(Node):
    """Negative numbers and adjacent strings are folded. Ints fit in 64 bits."""

    value: int | float | str | bool | None


class Special(Node):
    """A constant that `Constant` cannot hold: "ellipsis", "bytes", "complex", "int" or "str"."""

    kind: str


class Name(Node):
    name: str


class Attribute(Node):
    value: Expression
    name: str


class Subscript(Node):
    value: Expression
    index: Expression


class Slice(Node):
    start: Expression | None
    stop: Expression | None
    step: Expression | None


class Starred(Node):
    value: Expression


class Call(Node):
    function: Expression
    args: list[Expression]
    keywords: list[tuple[str | None, Expression]]  # None stands for `**`


class Unary(Node):
    operator: str
    operand: Expression


class Binary(Node):
    operator: str
    left: Expression
    right: Expression


class Boolean(Node):
    operator: str
    left: Expression
    right: Expression


class Compare(Node):
    left: Expression
    comparisons: list[tuple[str, Expression]]


class Conditional(Node):
    test: Expression
    body: Expression
    orelse: Expression


class Display(Node):
    kind: str  # "tuple", "list" or "set"
    items: list[Expression]


class Dict(Node):
    items: list[tuple[Expression | None, Expression]]  # None stands for `**`


class Clause(Struct, array_like=True, gc=False, eq=False):
    target: Expression
    iterable: Expression
    tests: list[Expression]


class Comprehension(Node):
    kind: str  # "list", "set", "generator", or "dict" with a (key, value) tuple as its element
    element: Expression
    clauses: list[Clause]


class Format(Node):
    """An f-string. A field with a conversion or a format spec is a call of `format`."""

    parts: list[Expression]


class Walrus(Node):
    target: Name
    value: Expression


class Yield(Node):
    value: Expression | None
    delegates: bool


class Await(Node):
    value: Expression


class Parameter(Node):
    name: str
    kind: str  # "positional-only", "positional", "*", "keyword" or "**"
    annotation: Expression | None
    default: Expression | None
    remark: str = ""  # the comment after it, if that may tell of a shape


class Function(Node):
    """A `def`, or a lambda: that is named "<lambda>", and its body is one `Return`."""

    name: str
    parameters: list[Parameter]
    returns: Expression | None
    decorators: list[Expression]
    body: list[Statement]
    is_async: bool
    is_generator: bool
    docstring: str = ""  # these two only if they may tell of a shape
    comments: str = ""  # before its first statement


class Class(Node):
    name: str
    bases: list[Expression]
    keywords: list[tuple[str | None, Expression]]
    decorators: list[Expression]
    body: list[Statement]


class Evaluate(Node):
    """An expression statement. Docstrings, `pass` and `...` are left out of the tree."""

    value: Expression


class Assign(Node):
    targets: list[Expression]
    value: Expression
    remark: str = ""


class Annotated(Node):
    target: Expression
    annotation: Expression
    value: Expression | None
    remark: str = ""


class Augmented(Node):
    target: Expression
    operator: str  # without the "="
    value: Expression


class Return(Node):
    value: Expression | None
    remark: str = ""


class Raise(Node):
    value: Expression | None


class Assert(Node):
    test: Expression


class Delete(Node):
    targets: list[Expression]


class Jump(Node):
    kind: str  # "break" or "continue"


class Declare(Node):
    kind: str  # "global" or "nonlocal"
    names: list[str]


class Import(Node):
    names: list[tuple[str, str | None]]  # dotted name, alias


class ImportFrom(Node):
    level: int
    module: str  # empty in `from . import x`
    names: list[tuple[str, str | None]]  # name or "*", alias


class If(Node):
    test: Expression
    body: list[Statement]
    orelse: list[Statement]


class For(Node):
    target: Expression
    iterable: Expression
    body: list[Statement]
    orelse: list[Statement]


class While(Node):
    test: Expression
    body: list[Statement]
    orelse: list[Statement]


class With(Node):
    items: list[tuple[Expression, Expression | None]]  # manager, target
    body: list[Statement]


class Handler(Struct, array_like=True, gc=False, eq=False):
    kind: Expression | None
    name: str | None
    body: list[Statement]


class Try(Node):
    body: list[Statement]
    handlers: list[Handler]
    orelse: list[Statement]
    final: list[Statement]


class MatchValue(Node):
    value: Expression


class MatchCapture(Node):
    """`pattern as name`, a bare name, `_` (no name), or `*name` inside a sequence."""

    pattern: Pattern | None
    name: str | None
    starred: bool


class MatchSequence(Node):
    patterns: list[Pattern]


class MatchMapping(Node):
    items: list[tuple[Expression, Pattern]]
    rest: str | None


class MatchClass(Node):
    kind: Expression
    patterns: list[Pattern]
    keywords: list[tuple[str, Pattern]]


class MatchOr(Node):
    patterns: list[Pattern]


class Case(Struct, array_like=True, gc=False, eq=False):
    pattern: Pattern
    guard: Expression | None
    body: list[Statement]


class Match(Node):
    subject: Expression
    cases: list[Case]


class Claim(Struct, array_like=True, gc=False, eq=False):
    text: str
    target: Expression
    sizes: list[Expression]
    dtype: str | None
    library: str | None  # "torch" or "numpy", if the dtype says so
    bound: Expression | None


class Stated(Node):
    """A `# shapecheck:` comment that declares shapes."""

    claims: list[Claim]


Pattern = MatchValue | MatchCapture | MatchSequence | MatchMapping | MatchClass | MatchOr

Expression = (
    Constant | Special | Name | Attribute | Subscript | Slice | Starred | Call | Unary | Binary
    | Boolean | Compare | Conditional | Display | Dict | Comprehension | Format | Walrus | Yield
    | Await | Function
)  # fmt: skip

Statement = (
    Function | Class | Evaluate | Assign | Annotated | Augmented | Return | Raise | Assert | Delete
    | Jump | Declare | Import | ImportFrom | If | For | While | With | Try | Match | Stated
)  # fmt: skip


class Tree(Struct, array_like=True, eq=False):
    """A file, with what lowering noticed on its way so that nobody walks the tree again."""

    body: list[Statement]
    node_count: int
    global_names: list[str]  # named in any `global` statement
    stored_attributes: list[str]  # assigned as `something.name`, where something is not `self`
