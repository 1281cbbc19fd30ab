"""Lowering of expressions. Dispatch on the node's class is many times faster than a visitor."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import libcst as cst

from shapecheck.syntax import literals, nodes, remarks
from shapecheck.syntax.nodes import Expression
from shapecheck.syntax.stand_ins import classes_named

Method = TypeVar("Method", bound=Callable[..., Any])

LOWERINGS: dict[type, Callable[[Any, Any], Any]] = {}

_BINARY = {
    "Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "FloorDivide": "//",
    "Modulo": "%", "Power": "**", "MatrixMultiply": "@", "LeftShift": "<<", "RightShift": ">>",
    "BitOr": "|", "BitAnd": "&", "BitXor": "^",
}  # fmt: skip
_OTHER = {
    "Plus": "+", "Minus": "-", "BitInvert": "~", "Not": "not", "And": "and", "Or": "or",
    "LessThan": "<", "GreaterThan": ">", "LessThanEqual": "<=", "GreaterThanEqual": ">=",
    "Equal": "==", "NotEqual": "!=", "In": "in", "NotIn": "not in", "Is": "is", "IsNot": "is not",
}  # fmt: skip
_AUGMENTED = {f"{name}Assign": text for name, text in _BINARY.items()}
OPERATORS = {
    cls: text
    for name, text in (_BINARY | _OTHER | _AUGMENTED).items()
    for cls in classes_named(name)
}

_SINGLETONS = {"True": True, "False": False, "None": None}
_KINDS = {
    "Tuple": "tuple", "List": "list", "Set": "set",
    "ListComp": "list", "SetComp": "set", "GeneratorExp": "generator",
}  # fmt: skip
_CONVERSIONS = {"r": "repr", "s": "str", "a": "ascii"}


def lowers(*class_names: str) -> Callable[[Method], Method]:
    """Register a method for LibCST's classes, by name since old releases lack the newest."""

    def register(method: Method) -> Method:
        LOWERINGS.update({cls: method for name in class_names for cls in classes_named(name)})
        return method

    return register


def identifier(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


class ExpressionLowering:
    def __init__(self) -> None:
        self.origins: list[cst.CSTNode] = []  # by node id
        self.private_prefix = ""  # what the enclosing class puts before a `__private` name
        self.saw_yield = False

    def number(self, origin: cst.CSTNode) -> int:
        self.origins.append(origin)
        return len(self.origins) - 1

    def expression(self, node: cst.CSTNode) -> Expression:
        lowered: Expression = LOWERINGS[type(node)](self, node)
        return lowered

    def optional(self, node: cst.CSTNode | None) -> Expression | None:
        return None if node is None else self.expression(node)

    def mangled(self, text: str) -> str:
        name = identifier(text)
        if name[:2] == "__" and name[-2:] != "__":
            return self.private_prefix + name
        return name

    def call_of(self, origin: cst.CSTNode, name: str, *args: Expression) -> nodes.Call:
        return nodes.Call(self.number(origin), nodes.Name(self.number(origin), name), [*args], [])

    @lowers("Name")
    def name(self, node: cst.Name) -> Expression:
        if node.value in _SINGLETONS:
            return nodes.Constant(self.number(node), _SINGLETONS[node.value])
        return nodes.Name(self.number(node), self.mangled(node.value))

    @lowers("Attribute")
    def attribute(self, node: cst.Attribute) -> Expression:
        name = self.mangled(node.attr.value)
        return nodes.Attribute(self.number(node), self.expression(node.value), name)

    @lowers("Ellipsis")
    def ellipsis(self, node: cst.Ellipsis) -> Expression:
        return nodes.Special(self.number(node), "ellipsis")

    @lowers("Imaginary")
    def imaginary(self, node: cst.Imaginary) -> Expression:
        return nodes.Special(self.number(node), "complex")

    @lowers("Integer")
    def integer(self, node: cst.Integer) -> Expression:
        return literals.integer(self.number(node), node.value)

    @lowers("Float")
    def real(self, node: cst.Float) -> Expression:
        return nodes.Constant(self.number(node), float(node.value))

    @lowers("SimpleString")
    def string(self, node: cst.SimpleString) -> Expression:
        text = node.value
        quote = text[-1]
        start = text.index(quote)
        width = 3 if text.startswith(quote * 3, start) else 1
        body, prefix = text[start + width : -width], text[:start].lower()
        return literals.string(self.number(node), body, prefix, quote)

    @lowers("ConcatenatedString")
    def adjacent_strings(self, node: cst.ConcatenatedString) -> Expression:
        pieces: list[Expression] = []
        rest: cst.BaseExpression = node
        while type(rest) is cst.ConcatenatedString:
            pieces.append(self.expression(rest.left))
            rest = rest.right
        pieces.append(self.expression(rest))
        constants = [str(piece.value) for piece in pieces if isinstance(piece, nodes.Constant)]
        if len(constants) == len(pieces):
            return nodes.Constant(self.number(node), "".join(constants))
        if isinstance(pieces[0], nodes.Special) and pieces[0].kind == "bytes":
            return nodes.Special(self.number(node), "bytes")
        return nodes.Format(self.number(node), pieces)

    @lowers("FormattedString")
    def formatted(self, node: cst.FormattedString) -> Expression:
        return self.format_parts(node, node.parts)

    def format_parts(self, whole: cst.FormattedString, contents: Sequence[Any]) -> nodes.Format:
        parts: list[Expression] = []
        for part in contents:
            if type(part) is cst.FormattedStringText:
                body = part.value.replace("{{", "{").replace("}}", "}")
                parts.append(literals.string(self.number(whole), body, whole.prefix, whole.quote))
                continue
            value = self.expression(part.expression)
            if part.equal:
                parts.append(nodes.Special(self.number(whole), "str"))
            if part.conversion or part.format_spec:
                if part.conversion:
                    value = self.call_of(whole, _CONVERSIONS[part.conversion], value)
                spec = self.format_parts(whole, part.format_spec or ())
                value = self.call_of(whole, "format", value, spec)
            parts.append(value)
        return nodes.Format(self.number(whole), parts)

    @lowers("TemplatedString")
    def template(self, node: Any) -> Expression:
        fields = [part.expression for part in node.parts if hasattr(part, "expression")]
        return self.call_of(node, "<template>", *map(self.expression, fields))

    @lowers("UnaryOperation")
    def unary(self, node: cst.UnaryOperation) -> Expression:
        operator, operand = OPERATORS[type(node.operator)], node.expression
        if operator == "-" and type(operand) is cst.Integer:
            return literals.integer(self.number(node), operand.value, -1)
        if operator == "-" and type(operand) is cst.Float:
            return nodes.Constant(self.number(node), -float(operand.value))
        return nodes.Unary(self.number(node), operator, self.expression(operand))

    @lowers("BinaryOperation")
    def binary(self, node: cst.BinaryOperation) -> Expression:
        left, right = self.expression(node.left), self.expression(node.right)
        return nodes.Binary(self.number(node), OPERATORS[type(node.operator)], left, right)

    @lowers("BooleanOperation")
    def boolean(self, node: cst.BooleanOperation) -> Expression:
        left, right = self.expression(node.left), self.expression(node.right)
        return nodes.Boolean(self.number(node), OPERATORS[type(node.operator)], left, right)

    @lowers("Comparison")
    def comparison(self, node: cst.Comparison) -> Expression:
        left = self.expression(node.left)
        rest = [
            (OPERATORS[type(target.operator)], self.expression(target.comparator))
            for target in node.comparisons
        ]
        return nodes.Compare(self.number(node), left, rest)

    @lowers("IfExp")
    def conditional(self, node: cst.IfExp) -> Expression:
        test, body, orelse = map(self.expression, (node.test, node.body, node.orelse))
        return nodes.Conditional(self.number(node), test, body, orelse)

    @lowers("Call")
    def call(self, node: cst.Call) -> Expression:
        return nodes.Call(self.number(node), self.expression(node.func), *self.arguments(node.args))

    def arguments(
        self, arguments: Sequence[cst.Arg]
    ) -> tuple[list[Expression], list[tuple[str | None, Expression]]]:
        positional: list[Expression] = []
        keywords: list[tuple[str | None, Expression]] = []
        for argument in arguments:
            value = self.expression(argument.value)
            if argument.keyword is not None:
                keywords.append((identifier(argument.keyword.value), value))
            elif not argument.star:
                positional.append(value)
            elif argument.star == "*":
                positional.append(nodes.Starred(self.number(argument), value))
            else:
                keywords.append((None, value))
        return positional, keywords

    @lowers("Subscript")
    def subscript(self, node: cst.Subscript) -> Expression:
        value = self.expression(node.value)
        items = [self.index(element) for element in node.slice]
        index = items[0]
        if type(node.slice[0].comma) is cst.Comma or isinstance(index, nodes.Starred):
            index = nodes.Display(self.number(node), "tuple", items)
        return nodes.Subscript(self.number(node), value, index)

    def index(self, element: cst.SubscriptElement) -> Expression:
        inner: Any = element.slice
        if type(inner) is cst.Slice:
            bounds = map(self.optional, (inner.lower, inner.upper, inner.step))
            return nodes.Slice(self.number(element), *bounds)
        value = self.expression(inner.value)
        return nodes.Starred(self.number(element), value) if inner.star else value

    @lowers("Element")
    def element(self, node: cst.Element) -> Expression:
        return self.expression(node.value)

    @lowers("StarredElement")
    def starred(self, node: cst.StarredElement) -> Expression:
        return nodes.Starred(self.number(node), self.expression(node.value))

    @lowers("Tuple", "List", "Set")
    def display(self, node: cst.Tuple | cst.List | cst.Set) -> Expression:
        items = [self.expression(element) for element in node.elements]
        return nodes.Display(self.number(node), _KINDS[type(node).__name__], items)

    @lowers("Dict")
    def dictionary(self, node: cst.Dict) -> Expression:
        items = [
            (self.optional(getattr(element, "key", None)), self.expression(element.value))
            for element in node.elements
        ]
        return nodes.Dict(self.number(node), items)

    @lowers("ListComp", "SetComp", "GeneratorExp")
    def comprehension(self, node: cst.BaseSimpleComp) -> Expression:
        if type(node.elt) is cst.StarredElement:
            return self.unpacking_comprehension(node)
        element, clauses = self.expression(node.elt), self.clauses(node.for_in)
        return nodes.Comprehension(self.number(node), _KINDS[type(node).__name__], element, clauses)

    @lowers("DictComp")
    def dictionary_comprehension(self, node: cst.DictComp) -> Expression:
        pair = [self.expression(node.key), self.expression(node.value)]
        element = nodes.Display(self.number(node), "tuple", pair)
        return nodes.Comprehension(self.number(node), "dict", element, self.clauses(node.for_in))

    @lowers("StarredDictComp")
    def unpacking_comprehension(self, node: cst.BaseComp) -> Expression:
        """The tree has no form for it, so it is a call of an unknown function."""
        return self.call_of(node, "<comprehension>", self.expression(node.for_in.iter))

    def clauses(self, clause: cst.CompFor | None) -> list[nodes.Clause]:
        lowered = []
        while clause is not None:
            target, iterable = self.expression(clause.target), self.expression(clause.iter)
            tests = [self.expression(condition.test) for condition in clause.ifs]
            lowered.append(nodes.Clause(target, iterable, tests))
            clause = clause.inner_for_in
        return lowered

    @lowers("NamedExpr")
    def walrus(self, node: cst.NamedExpr) -> Expression:
        target, value = self.expression(node.target), self.expression(node.value)
        if not isinstance(target, nodes.Name):
            return value
        return nodes.Walrus(self.number(node), target, value)

    @lowers("Await")
    def awaited(self, node: cst.Await) -> Expression:
        return nodes.Await(self.number(node), self.expression(node.expression))

    @lowers("Yield")
    def yielded(self, node: cst.Yield) -> Expression:
        self.saw_yield = True
        if type(node.value) is cst.From:
            return nodes.Yield(self.number(node), self.expression(node.value.item), True)
        return nodes.Yield(self.number(node), self.optional(node.value), False)

    @lowers("Lambda")
    def anonymous(self, node: cst.Lambda) -> Expression:
        parameters = self.parameters(node.params)
        outer, self.saw_yield = self.saw_yield, False
        result = nodes.Return(self.number(node.body), self.expression(node.body))
        is_generator, self.saw_yield = self.saw_yield, outer
        return nodes.Function(
            self.number(node), "<lambda>", parameters, None, [], [result], False, is_generator
        )

    def parameters(self, node: cst.Parameters) -> list[nodes.Parameter]:
        groups = (
            ("positional-only", node.posonly_params),
            ("positional", node.params),
            ("*", [node.star_arg]),
            ("keyword", node.kwonly_params),
            ("**", [node.star_kwarg]),
        )
        return [
            nodes.Parameter(
                self.number(parameter.name),
                self.mangled(parameter.name.value),
                kind,
                self.annotation(parameter.annotation),
                self.optional(parameter.default),
                remarks.after_parameter(parameter),
            )
            for kind, group in groups
            for parameter in group
            if type(parameter) is cst.Param
        ]

    def annotation(self, node: cst.Annotation | None) -> Expression | None:
        return None if node is None else self.expression(node.annotation)
