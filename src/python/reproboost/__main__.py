"""The ``reproboost`` command."""

import argparse
import os
import sys
from pathlib import Path

from reproboost._demo import run_demo

EXIT_DIFFERS, EXIT_CANNOT_RUN, EXIT_INTERRUPTED = 1, 2, 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reproboost",
        description="Reproducible XGBoost training.",
        epilog="Exit status: 0 same or done, 1 differs, 2 cannot run.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    summary = "train a generated table in several ways, and compare digests with XGBoost's"
    commands.add_parser("demo", help=summary, description=summary)
    commands.add_parser("check", help="check that this machine gives the reference bits")
    return parser


def main() -> int:
    try:
        # The driver is a program of its own, with its own options and help.
        if sys.argv[1:2] == ["check"]:
            driver = Path(__file__).with_name("reproboost-check")
            os.execv(driver, [str(driver), *sys.argv[2:]])
        _parser().parse_args()
        return 0 if run_demo() else EXIT_DIFFERS
    except (ValueError, OSError, MemoryError) as error:
        print(f"reproboost: {error}", file=sys.stderr)
        return EXIT_CANNOT_RUN
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
