"""Starts the guard and then a script, for `python -I`, `-S` or `-E`, which load no sitecustomize of ours."""

import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, HERE)
import intentbench_guard  # noqa: E402, F401

del sys.path[0], sys.argv[0]
if sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(HERE):
    sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
launcher = sys.modules["__main__"]
script = sys.modules["__main__"] = type(sys)("__main__")
script.__file__ = os.path.abspath(sys.argv[0])
with open(script.__file__, "rb") as source:
    code = compile(source.read(), script.__file__, "exec")
exec(code, vars(script))
