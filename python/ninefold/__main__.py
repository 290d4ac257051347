"""The ``ninefold`` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the command that the process's arguments name."""
    # The command answers Ctrl-C itself, and Python must not raise KeyboardInterrupt after it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["ninefold", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
