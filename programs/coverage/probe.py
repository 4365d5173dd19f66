"""What probed Python reports to.

Each report is written at once, because runners kill their workers: [file, probe, "test file:offset", arguments?].
"""


def start():
    # All is kept in this closure: `runpy` clears a file's globals, and tests replace what modules hold.
    import builtins
    import sys
    import types
    from json import dumps
    from os import O_APPEND, O_CREAT, O_WRONLY, getpid, path, symlink, write
    from os import open as open_file

    most_calls, most_tries, longest_call = 40, 400, 4000
    log = open_file(path.join(path.dirname(__file__), "%d.log" % getpid()), O_WRONLY | O_APPEND | O_CREAT)
    scope = {"__name__": "_intentbench_probes"}
    with open(__file__, encoding="utf-8") as own:
        exec(own.read(), scope)
    try:
        symlink(sys.executable, path.join(path.dirname(__file__), "python"))
    except OSError:
        pass  # An earlier process has said which Python this is.
    test, is_encoding = "", False

    def report(*parts):
        try:
            write(log, (dumps(parts) + "\n").encode())
        except OSError:
            pass  # The tests closed every file.

    def record(file, probe, args, seen):
        nonlocal is_encoding
        seen["tries"] += 1
        if is_encoding or len(seen) > most_calls or seen["tries"] > most_tries:
            return
        is_encoding = True
        try:
            encoded = {name: scope["encode"](value) for name, value in args.items()}
            text = dumps(encoded)
            if len(text) <= longest_call and text not in seen:
                seen[text] = True
                report(file, probe, test, encoded)
        except Exception:
            pass  # These arguments cannot be made again in another process.
        finally:
            is_encoding = False

    def probe_for(file):
        last_test, calls = {}, {}

        def hit(probe, args=None):
            nonlocal test
            if last_test.get(probe) != test:
                if probe < 0:
                    test = "%d:%d" % (file, -1 - probe)
                    return
                last_test[probe] = test
                report(file, probe, test)
            if args is not None:
                record(file, probe, args, calls.setdefault(probe, {"tries": 0}))

        # The probed code may have a `locals` of its own.
        hit.locals = builtins.locals
        hit(0)
        return hit

    module = sys.modules["_intentbench_probes"] = types.ModuleType("_intentbench_probes")
    module.probe_for = probe_for
    return module
