import decimal
import enum
import importlib.util
import inspect
import math
import os
import sys


def plain(value):
    """The result as JSON data, in which equal answers are equal."""
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if isinstance(value, (float, decimal.Decimal)):
        return float("%.12g" % value) if math.isfinite(value) else str(value)
    if value is None or isinstance(value, (bool, int, str)):
        return value
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain, value), key=repr)
    if inspect.iscoroutine(value):
        import asyncio

        return plain(asyncio.run(value))
    if isinstance(value, (list, tuple, range)) or hasattr(value, "__next__"):
        return [plain(item) for item in value]
    return plain(vars(value)) if hasattr(value, "__dict__") else str(value)


def new_module(root, file):
    path = os.path.join(root, file)
    sys.path += [root, os.path.join(root, "src"), os.path.dirname(path)]
    name = os.path.splitext(file)[0].strip("./").replace("/", ".")
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location(name, path))
    sys.modules.setdefault(name, module)
    return module


def bind(module, name):
    owner, _, method = name.partition(".")
    found = getattr(module, owner)
    if not method:
        return found
    static = isinstance(inspect.getattr_static(found, method), (staticmethod, classmethod))
    return lambda *args: getattr(found if static else found(), method)(*args)
