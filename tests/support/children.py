"""Running work in a forked process, whose limits and rights can be changed for good."""

import ctypes
import io
import os
import pickle
import resource
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout

from tesserae_tui.cli import main
from tests.support.cli import Result


class Child:
    def __init__(self, work):
        self._reading, writing = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                outcome = work(), None
            except BaseException:
                outcome = None, traceback.format_exc()
            with open(writing, "wb") as pipe:
                pickle.dump(outcome, pipe)
            os._exit(0)
        os.close(writing)

    def result(self):
        """What the work returned, or None if the process was killed. Raises if the work did."""
        with open(self._reading, "rb") as pipe:
            data = pipe.read()
        if os.waitpid(self.pid, 0)[1]:
            return None
        value, failure = pickle.loads(data)
        assert failure is None, failure
        return value


def run(*arguments):
    """The command, with its output held in memory, where no limit on files reaches it."""
    out, err = (
        io.TextIOWrapper(io.BytesIO(), "utf-8", errors, write_through=True)
        for errors in ("strict", "backslashreplace")
    )
    sys.argv = ["tesserae", *map(str, arguments)]
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as ended:
            return Result(ended.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def limit_files(size):
    """No file can grow past this size, as on a disk that is filling up."""
    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def obey_permissions():
    """Root gives up its capabilities, after which a file's mode binds it like any owner."""
    if os.geteuid() == 0:
        header, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, nothing) == 0
