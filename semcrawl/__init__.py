"""A focused crawler for Chinese-language topics. The public API is what this module exports."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from semcrawl.api.public import *  # noqa: F403
else:
    # Each name is imported on first use, so that asking for a status does not load the crawler and the learners.
    @cache
    def _modules() -> dict[str, str]:
        import ast
        from pkgutil import get_data

        statements = ast.parse(get_data(__name__, "api/public.py")).body
        return {
            name.name: node.module for node in statements if isinstance(node, ast.ImportFrom) for name in node.names
        }

    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return sorted(_modules())
        if name not in _modules():
            raise AttributeError(f"module 'semcrawl' has no attribute {name!r}")
        return getattr(import_module(_modules()[name]), name)

    def __dir__() -> list[str]:
        return [*_modules(), "__version__"]
