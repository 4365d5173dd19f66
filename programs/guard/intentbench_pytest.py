"""A pytest plug-in. pytest 9 writes a test with one skipped subtest as skipped; here the test's own result stands."""


def pytest_sessionstart(session):
    for plugin in session.config.pluginmanager.get_plugins():
        if type(plugin).__name__ == "LogXML":
            keep_subtest_skips_out(plugin)


def keep_subtest_skips_out(log):
    open_case = log._opentestcase

    def open_unless_subtest(report):
        case = open_case(report)
        return Deaf if report.skipped and type(report).__name__ == "SubtestReport" else case

    log._opentestcase = open_unless_subtest


class Deaf:
    @staticmethod
    def append_skipped(report):
        pass
