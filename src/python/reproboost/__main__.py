"""The ``reproboost`` command."""

import argparse
import sys

from reproboost._demo import run_demo

EXIT_DIFFERS, EXIT_CANNOT_RUN, EXIT_INTERRUPTED = 1, 2, 130


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="reproboost",
        description="Reproducible XGBoost training.",
        epilog="Exit status: 0 same or done, 1 differs, 2 cannot run.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    summary = "train a generated table in several ways, and compare digests with XGBoost's"
    commands.add_parser("demo", help=summary, description=summary)
    parser.parse_args()
    try:
        return 0 if run_demo() else EXIT_DIFFERS
    except (ValueError, OSError, MemoryError) as error:
        print(f"reproboost: {error}", file=sys.stderr)
        return EXIT_CANNOT_RUN
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
