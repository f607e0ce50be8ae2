"""Libraries that only some features need."""

from importlib import import_module
from typing import Any

from adorner.errors import UsageError


def require(module: str, extra: str) -> Any:
    """Import a module, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError:
        raise UsageError(
            f"this needs {module}, which is missing", f"Install adorner with its [{extra}] extra"
        ) from None
