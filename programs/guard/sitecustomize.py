"""Every Python process of a test command loads this first. It starts the guard, and then the next sitecustomize."""

import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))

if os.environ.get("INTENTBENCH_GUARD"):
    import intentbench_guard  # noqa: F401

sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
