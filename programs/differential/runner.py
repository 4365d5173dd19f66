"""Loads functions and calls them on given inputs, through the job's harness. The job's format is in run-job.ts.

It reads a job from standard input, and prints one column of outcomes per function on its last line.
"""

import io
import json
import os
import random
import resource
import signal
import sys
import time

# The loaded code must not import what happens to lie in the working folder.
sys.path[:] = [entry for entry in sys.path if entry]

job = json.load(sys.stdin)
report = sys.stdout
sys.stdout = io.StringIO()
blocked = []
is_calling = False
elapsed, processor_time = time.monotonic, time.process_time
started = elapsed()
LATE = "a call did not return in time"
SKIPPED = "no time was left to call it"
MOST_LATE_CALLS = 3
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
    if event == "open" and is_calling and not str(args[0]).endswith((".py", ".pyc")):
        stop("it uses files")


def clock():
    return max(processor_time(), (elapsed() - started) / job["slowdown"])


def within(milliseconds, work):
    signal.setitimer(signal.ITIMER_PROF, milliseconds / 1000, 0.05)
    signal.setitimer(signal.ITIMER_REAL, milliseconds / 1000 * job["slowdown"], 0.05)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)


def refuse_in_calls(owner, name, what):
    real = getattr(owner, name)

    def refusing(*args, **keywords):
        if is_calling and sys._getframe(1).f_globals.get("__name__") != "logging":
            stop("it uses " + what)
        return real(*args, **keywords)

    setattr(owner, name, refusing)


def call(function, given):
    global is_calling
    blocked.clear()
    before = sys.stdout.tell(), random.getstate()
    is_calling = bool(job.get("asInstalled"))
    try:
        outcome = within(job["callMs"], lambda: harness["observe"](function, json.loads(json.dumps(given))))
    finally:
        is_calling = False
    if len(json.dumps(outcome)) > job["longestResult"]:
        stop("a result is too large to compare")
    if job.get("asInstalled") and before != (sys.stdout.tell(), random.getstate()):
        stop("it uses chance" if before[0] == sys.stdout.tell() else "it uses the terminal")
    if blocked:
        stop(blocked[0])
    return outcome


def describe(error):
    return (str(error) or type(error).__name__)[:300]


def each_apart(find, inputs, share):
    end, late = clock() + share, 0
    for given in inputs:
        try:
            if late >= MOST_LATE_CALLS or clock() > end:
                raise Stopped(SKIPPED)
            yield call(find(), given)
        except (Exception, Stopped) as error:
            late += str(error) == LATE
            yield {"blocked": describe(error)}


def column(program, share):
    def load():
        return within(job["loadMs"], lambda: harness["load"](program, job["root"]))

    try:
        function = load()
        inputs = program.get("inputs", job.get("inputs"))
        if job.get("asInstalled"):
            return {"outcomes": list(each_apart(load if program.get("fresh") else lambda: function, inputs, share))}
        return {"outcomes": [call(function, given) for given in inputs]}
    except BaseException as error:
        return {"problem": describe(error)}


harness = {"__name__": "harness", "Stopped": Stopped}
exec(job["harness"], harness)
for alarm in (signal.SIGPROF, signal.SIGALRM):
    signal.signal(alarm, lambda *_: stop(LATE))
try:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
except (ValueError, OSError):
    pass  # macOS does not enforce this limit.
for function_name in ("time", "time_ns", "monotonic", "perf_counter", "sleep"):
    refuse_in_calls(time, function_name, "the clock")
refuse_in_calls(os, "urandom", "chance")
refuse_in_calls(random, "_urandom", "chance")
sys.addaudithook(guard)
columns, last_call = [], clock() + job.get("callsMs", 0) / 1000
for each in job["programs"]:
    columns.append(
        column(each, max((last_call - clock()) / (len(job["programs"]) - len(columns)), job["callMs"] / 4000))
    )
report.write("\n" + json.dumps(columns))
report.flush()
os._exit(0)
