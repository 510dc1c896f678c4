"""The `egtlab` command."""

import signal
import sys

from egtlab._native import run_command_line


def main() -> int:
    # The command handles Ctrl-C by itself, and Python's handler could not run until it ends.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command_line(["egtlab", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
