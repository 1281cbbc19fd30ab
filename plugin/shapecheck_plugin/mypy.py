"""The mypy plugin.

mypy's function and method hooks never fire in unannotated bodies, nor when torch is missing. But
mypy starts every analysis of a module by resolving the implicit `__name__: str`, and asks the
plugins about `builtins.str` as it does. That is where a module's findings are reported.
"""

from __future__ import annotations

import gc
import hashlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from mypy.errorcodes import ErrorCode
from mypy.modulefinder import BuildSource
from mypy.nodes import GDEF, Block, MypyFile, SymbolTableNode, Var
from mypy.options import BuildType, Options
from mypy.plugin import AnalyzeTypeContext, Plugin, ReportConfigContext
from mypy.semanal import SemanticAnalyzer
from mypy.types import LiteralType, Type

from shapecheck.findings.codes import CODES
from shapecheck.findings.finding import Finding
from shapecheck.project.checker import Checker
from shapecheck.project.files import absolute
from shapecheck.reporting.hosted import FileResult, check_file
from shapecheck.reporting.terminal import printable
from shapecheck.syntax.text import Content

_NEWEST_TESTED_MAJOR = 2
_PROGRAM_TEXT = "<string>"  # the path of a program given with -c
_MARK = "__shapecheck__"

_ANY_CODE = ErrorCode("shapecheck", "Any finding of shapecheck", "shapecheck")
_ERROR_CODES = {
    number: ErrorCode(code.name, code.summary, "shapecheck", sub_code_of=_ANY_CODE)
    for number, code in CODES.items()
}


class ShapePlugin(Plugin):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._analyzer: SemanticAnalyzer | None = None
        self._results: dict[str, FileResult] = {}
        self._program = _program_text() if options.build_type == BuildType.PROGRAM_TEXT else {}

    def report_config_data(self, ctx: ReportConfigContext) -> str | None:
        """Makes a module's entry in mypy's cache stale exactly when its findings change."""
        if not _is_first_party(ctx.path):
            return None
        return _digest(self._check(ctx.path).findings)

    def get_type_analyze_hook(self, fullname: str) -> Callable[[AnalyzeTypeContext], Type] | None:
        if fullname != "builtins.str":
            return None
        if self._analyzer is None:
            return self._capture_analyzer
        tree = self._analyzer.cur_mod_node
        if "__name__" not in tree.names and _is_first_party(tree.path):
            self._start_module(self._analyzer, tree)
        return None

    def _capture_analyzer(self, ctx: AnalyzeTypeContext) -> Type:
        type_analyzer: Any = ctx.api
        self._analyzer = type_analyzer.api
        return ctx.api.analyze_type(ctx.type)  # asks the hook above again, and then goes on

    def _start_module(self, analyzer: SemanticAnalyzer, tree: MypyFile) -> None:
        result = self._check(tree.path)
        # mypy makes the whole file one unreachable block if `# type: ignore` heads it.
        if not all(isinstance(node, Block) and node.is_unreachable for node in tree.defs):
            for finding in result.findings:
                _report(analyzer, finding)
        if self.options.fine_grained_incremental:
            _watch(analyzer, tree, result)

    def _check(self, path: str) -> FileResult:
        path = absolute(path)
        if self.options.fine_grained_incremental:  # the daemon outlives edits
            self._results.clear()
        if path not in self._results:
            self._results[path] = check_file(Checker(), path, self._overlay())
        return self._results[path]

    def _overlay(self) -> dict[str, Content]:
        return self._program | {
            absolute(source): Path(shadow).read_bytes()
            for source, shadow in self.options.shadow_file or ()
            if Path(shadow).is_file()  # mypy itself reports one that is not
        }


def plugin(version: str) -> type[Plugin]:
    if int(version.partition(".")[0]) > _NEWEST_TESTED_MAJOR:
        print(
            f"shapecheck: this release was not tested with mypy {version} and may report nothing "
            "through it; compare with the shapecheck command",
            file=sys.stderr,
        )
    return ShapePlugin


def _report(analyzer: SemanticAnalyzer, finding: Finding) -> None:
    rows = [("error", f"{finding.code} {printable(finding.message)}")]
    if finding.help:
        rows.append(("note", printable(finding.help)))
    for severity, message in rows:
        analyzer.errors.report(
            finding.line,
            finding.column - 1,
            message,
            code=_ERROR_CODES[finding.code],
            severity=severity,
            end_line=finding.end_line,
            end_column=finding.end_column - 1,
            origin_span=range(finding.line, finding.end_line + 1),
        )


def _watch(analyzer: SemanticAnalyzer, tree: MypyFile, result: FileResult) -> None:
    """The daemon rechecks importers only when a module's interface changes.

    So each module gets a hidden variable whose type changes with its text, and depends on that
    variable in every file that it consulted.
    """
    text = LiteralType(
        _digest(sorted(result.consulted.items())), analyzer.named_type("builtins.str")
    )
    variable = Var(_MARK, text)
    variable._fullname = f"{tree.fullname}.{_MARK}"
    tree.names[_MARK] = SymbolTableNode(GDEF, variable, module_public=False, module_hidden=True)
    for path in filter(_is_first_party, result.consulted):
        for module in _possible_names(path):
            if module != tree.fullname:
                analyzer.add_plugin_dependency(f"<{module}.{_MARK}>", tree.fullname)


def _possible_names(path: str) -> Iterator[str]:
    """mypy may not have loaded the file yet, and a dependency on a wrong name does no harm."""
    parts = Path(path).with_suffix("").parts[1:]
    if parts[-1] == "__init__":
        parts = parts[:-1]
    return (".".join(parts[first:]) for first in range(len(parts)))


def _program_text() -> dict[str, Content]:
    """No hook is given the text of `mypy -c`, so it is taken from the build's own record."""
    sources = (each for each in gc.get_objects() if type(each) is BuildSource)
    return {absolute(_PROGRAM_TEXT): source.text for source in sources if source.text}


def _is_first_party(path: str) -> bool:
    installed = {"site-packages", "dist-packages"}.intersection(Path(path).parts)
    return path == _PROGRAM_TEXT or (
        not path.endswith(".pyi") and not installed and Path(path).is_file()
    )


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
