# Takes the place of the coverage runtime, so that each outcome says which probes its call passed.
# ruff: noqa: F821
import sys
import types

hits = set()


def probe_for(file):
    def hit(probe, _=None):
        hits.add((file, probe))

    hit.locals = dict
    return hit


sys.modules["_intentbench_probes"] = types.SimpleNamespace(probe_for=probe_for)
observe_alone = observe


def observe(owner, given):
    hits.clear()
    seen = observe_alone(owner, given)
    return dict(seen, hits=["%d:%d" % hit for hit in hits])
