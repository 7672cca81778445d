"""Registries that are folders: a module joins one by lying in it."""

import pkgutil
from importlib import import_module
from typing import Any


def discover(package: str, attribute: str) -> list[Any]:
    """The value of `attribute` in each of the package's modules that has one, in the order of their names."""
    names = sorted(module.name for module in pkgutil.iter_modules(import_module(package).__path__))
    modules = [import_module(f"{package}.{name}") for name in names]
    return [getattr(module, attribute) for module in modules if hasattr(module, attribute)]
