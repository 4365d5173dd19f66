# How the differential runner loads and calls code for an audit. It follows the text of audit_shared.py.
# ruff: noqa: F821
import ast
import sys
import types


def run_module(source, scope):
    # Statements run one by one, so a missing library breaks only the names that need it. But when a failed
    # statement uses a list, dict or set, that may now be half filled, so the whole module fails.
    for statement in ast.parse(source).body:
        try:
            code = compile(
                ast.Module([statement], []), "<code>", "exec", __import__("__future__").annotations.compiler_flag
            )
            exec(code, scope)
        except (Exception, SystemExit, Stopped):
            used = [scope.get(node.id) for node in ast.walk(statement) if isinstance(node, ast.Name)]
            if any(isinstance(value, (list, dict, set)) for value in used):
                raise


def load(program, root):
    if "adapter" in program:
        module = sys.modules["reconstruction"] = types.ModuleType("reconstruction")
        run_module(program["source"], vars(module))
        return eval(program["adapter"].strip(), vars(module))
    module = new_module(root, program["file"])
    # Given bytes, Python follows the file's own `coding` line, as it does on import.
    with open(module.__file__, "rb") as file:
        run_module(file.read(), vars(module))
    return bind(module, program["name"])


def observe(function, args):
    try:
        return {"value": plain(function(*args))}
    except (NameError, ImportError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        return {"threw": type(error).__name__}
