"""Python's own parser: quicker than LibCST and better at explaining, but it knows one version."""

from __future__ import annotations

import ast
import warnings


def parse_natively(text: str) -> ast.Module | SyntaxError | None:
    """The tree or the error; None where the code is too deep for this parser to judge."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        return error
    except ValueError as error:
        return SyntaxError(str(error))
    except (RecursionError, MemoryError):
        return None
