"""The `fewest` command."""

import signal
import sys

from fewest import _core


def main() -> None:
    # Python's own handler would only be heard after the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # With `-m fewest`, a file of that name in the current folder would be run in its place.
    sys.exit(_core.main(["fewest", *sys.argv[1:]], [sys.executable, __file__]))


if __name__ == "__main__":
    main()
