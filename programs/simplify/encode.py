# Writes a value as JSON data, in the format of bench/simplify/comparison/values.ts.
import base64
import enum
import marshal
import math
import pickle
import types

# Values from these modules hold no files and no state of the project's.
PICKLED_MODULES = ("builtins", "collections", "datetime", "decimal", "fractions", "operator", "_operator", "re", "uuid")
REPLAYABLE = tuple(type(iter(sample)) for sample in ([], (), "", "\u20ac", range(0)))


def atom(kind, text=""):
    return {"$": "atom", "type": kind, "text": text}


def is_json(value):
    if type(value) is float:
        return math.isfinite(value) and not value.is_integer()
    return value is None or type(value) in (bool, str) or (type(value) is int and abs(value) < 2**53)


def encode_function(function):
    code = function.__code__
    if code.co_freevars or function.__defaults__ or any(name in function.__globals__ for name in code.co_names):
        raise ValueError
    return atom("function", base64.b64encode(marshal.dumps(code.replace(co_filename=""))).decode())


def encode_inner(value, depth=0):
    kind = type(value)
    if is_json(value):
        return value
    if kind in (int, float, bytes):
        return atom(kind.__name__, value.decode("latin-1") if kind is bytes else repr(value))
    if depth > 6 or (kind in (list, tuple, set, dict, range) and len(value) > 200):
        raise ValueError
    if kind is dict:
        return {"$": "object", "entries": [encode_inner(list(entry), depth + 1) for entry in value.items()]}
    if kind in (list, tuple, set):
        items = [encode_inner(item, depth + 1) for item in value]
        return items if kind is list else {"$": kind.__name__, "items": items}
    if kind in REPLAYABLE:
        _, (source,), *position = value.__reduce__()
        rest = source[(position[0] or 0) if position else 0 :]
        return {"$": "iterator", "items": encode_inner(list(rest[:201]), depth)}
    if hasattr(kind, "__next__") and not hasattr(kind, "read"):
        return atom("iterator")  # Reading its items would use them up.
    if kind is types.FunctionType:
        return encode_function(value)
    is_data = hasattr(kind, "__dataclass_fields__") or issubclass(kind, (enum.Enum, tuple))
    if not is_data and kind.__module__ not in PICKLED_MODULES or kind is object:
        raise ValueError
    return atom("pickle", base64.b64encode(pickle.dumps(value)).decode())


def encode(value):
    """An argument that a test passed."""
    try:
        return encode_inner(value)
    except Exception:
        return atom("opaque")
