"""Calls the audited function and its reconstructions with the same inputs.

It reads a job from standard input, and prints one column of outcomes per function on its last line.
"""

import __future__

import ast
import io
import json
import os
import resource
import signal
import sys
import types

from audit_shared import bind, new_module, plain

# The audited code must not import this folder's files in place of its own.
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(os.path.realpath(__file__))]

job = json.load(sys.stdin)
report = sys.stdout
sys.stdout = io.StringIO()
blocked = []
EFFECTS = (
    "socket.connect",
    "socket.bind",
    "socket.send",
    "socket.get",
    "subprocess.",
    "shutil.",
    "sqlite3.connect",
    "ctypes.",
    "os.system",
    "os.exec",
    "os.fork",
    "os.posix_spawn",
    "os.spawn",
    "os.kill",
    "os.remove",
    "os.rename",
    "os.mkdir",
    "os.rmdir",
    "os.ch",
    "os.link",
    "os.symlink",
    "os.truncate",
    "os.utime",
)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


class Stopped(BaseException):
    pass


def stop(why):
    blocked.append(why)
    raise Stopped(why)


def guard(event, args):
    if event.startswith(EFFECTS) or (event == "open" and args[2] & WRITING):
        stop("it has side effects (" + event + ")")
    if event == "open" and os.path.basename(str(args[0])).startswith(".env"):
        stop("it reads a .env file, which may hold keys")


def within(milliseconds, work):
    signal.setitimer(signal.ITIMER_REAL, milliseconds / 1000, 0.05)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def run_module(source, scope):
    # Statements run one by one, so a missing library breaks only the names that need it. But when a failed
    # statement uses a list, dict or set, that may now be half filled, so the whole module fails.
    for statement in ast.parse(source).body:
        try:
            code = compile(ast.Module([statement], []), "<code>", "exec", __future__.annotations.compiler_flag)
            exec(code, scope)
        except (Exception, SystemExit, Stopped):
            used = [scope.get(node.id) for node in ast.walk(statement) if isinstance(node, ast.Name)]
            if any(isinstance(value, (list, dict, set)) for value in used):
                raise


def load(program):
    if "adapter" in program:
        module = sys.modules["reconstruction"] = types.ModuleType("reconstruction")
        run_module(program["source"], vars(module))
        return eval(program["adapter"].strip(), vars(module))
    module = new_module(job["root"], program["file"])
    # Given bytes, Python follows the file's own `coding` line, as it does on import.
    with open(module.__file__, "rb") as file:
        run_module(file.read(), vars(module))
    return bind(module, program["name"])


def call(function, args):
    blocked.clear()
    try:
        outcome = {"value": within(job["callMs"], lambda: plain(function(*json.loads(json.dumps(args)))))}
    except (NameError, ImportError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        outcome = {"threw": type(error).__name__}
    if len(json.dumps(outcome)) > job["longestResult"]:
        stop("a result is too large to compare")
    if blocked:
        stop(blocked[0])
    return outcome


def column(program):
    try:
        function = within(job["loadMs"], lambda: load(program))
        return {"outcomes": [call(function, args) for args in job["inputs"]]}
    except BaseException as error:
        return {"problem": (str(error) or type(error).__name__)[:300]}


signal.signal(signal.SIGALRM, lambda *_: stop("a call did not return in time"))
try:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
except (ValueError, OSError):
    pass  # macOS does not enforce this limit.
sys.addaudithook(guard)
report.write("\n" + json.dumps([column(program) for program in job["programs"]]))
report.flush()
os._exit(0)
