"""The `trainer` program. `python -m sprig` is the same."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command in `sys.argv`, and gives its exit status."""
    # Python's own handler would act only after the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["trainer", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
