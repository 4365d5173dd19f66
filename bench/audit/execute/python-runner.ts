/** Python that the runner and the generated test share: how results are compared, and how a target is reached. */
export const PYTHON_SHARED = `def plain(value):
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
`

export const PYTHON_IMPORTS = 'import decimal, enum, importlib.util, inspect, json, math, os, sys'

/** The program that a child process runs: a job on standard input, and its columns on the last line of output. */
export const PYTHON_RUNNER = `${PYTHON_IMPORTS}
import __future__, ast, io, resource, signal, types

${PYTHON_SHARED}
job = json.load(sys.stdin)
report = sys.stdout
sys.stdout = io.StringIO()
blocked = []
EFFECTS = ("socket.connect", "socket.bind", "socket.send", "socket.get", "subprocess.", "shutil.", "sqlite3.connect",
           "ctypes.", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.kill", "os.remove", "os.rename",
           "os.mkdir", "os.rmdir", "os.ch", "os.link", "os.symlink", "os.truncate", "os.utime")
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
    # A missing library spoils only the names that depend on it.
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
    run_module(program["source"], vars(module))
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
report.write("\\n" + json.dumps([column(program) for program in job["programs"]]))
report.flush()
os._exit(0)
`
