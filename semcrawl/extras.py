"""The optional libraries, and what to tell a user who lacks one."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from semcrawl.errors import InputError

# Each extra is one library, with the same name to pip and to `import`.
LIBRARIES = {"browser": "playwright", "parquet": "pyarrow", "pdf": "pypdfium2", "plot": "matplotlib", "ray": "ray"}


def is_installed(extra: str) -> bool:
    """Whether an extra is there. It imports nothing."""
    return find_spec(LIBRARIES[extra]) is not None


def install_command(extra: str) -> str:
    """A command that works from any folder, however semcrawl was installed: it names the library and this Python."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if find_spec("pip") is None:  # environments made by uv have none
        return f"uv pip install --python {python} {LIBRARIES[extra]}"
    return f"{python} -m pip install {LIBRARIES[extra]}"


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(f"This needs the {extra} extra ({error}). To install it: {install_command(extra)}") from error
