"""The program's own `main`, run in the test's process with standard streams of its own."""

import os
import sys
from contextlib import ExitStack, contextmanager, suppress
from subprocess import CompletedProcess
from tempfile import TemporaryFile
from unittest.mock import patch


def run_in_process(command, stdin):
    from tui.cli.main import main

    with TemporaryFile() as typed, TemporaryFile() as output, TemporaryFile() as errors:
        typed.write(stdin.encode())
        typed.seek(0)
        with ExitStack() as stack:
            stack.enter_context(_standard_stream("stdin", 0, "r", typed))
            stack.enter_context(_standard_stream("stdout", 1, "w", output))
            stack.enter_context(_standard_stream("stderr", 2, "w", errors))
            stack.enter_context(patch.object(sys, "argv", command))
            stack.enter_context(patch.dict(os.environ))
            status = _exit_status(main)
        return CompletedProcess(command, status, _text_in(output), _text_in(errors))


@contextmanager
def _standard_stream(name, descriptor, mode, file):
    """The program uses both `sys.stdout` and its descriptor, so both are replaced."""
    kept = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    stream = os.fdopen(descriptor, mode, encoding="utf-8", closefd=False)
    try:
        with patch.object(sys, name, stream):
            yield
    finally:
        with suppress(OSError):
            stream.close()
        os.dup2(kept, descriptor)
        os.close(kept)


def _exit_status(main):
    try:
        main()
    except SystemExit as ending:
        return ending.code or 0
    return 0


def _text_in(file):
    file.seek(0)
    return file.read().decode()
