"""The ``reproboost`` command."""

import argparse
import json
import os
import sys
import warnings
from pathlib import Path

from reproboost._audit.pages import printable
from reproboost._cli.demo import run_demo
from reproboost._cli.options import parser
from reproboost._cli.terminal import note
from reproboost._extras import require_extra

EXIT_DIFFERS, EXIT_CANNOT_RUN, EXIT_INTERRUPTED = 1, 2, 130


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        # The driver is a program of its own, with its own options and help.
        if arguments[:1] == ["check"]:
            driver = Path(__file__).with_name("reproboost-check")
            os.execv(driver, [str(driver), *arguments[1:]])
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_: note(str(message))
            return EXIT_DIFFERS if _differs(parser().parse_args(arguments)) else 0
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except Exception as error:  # Python's own status for it would be 1, which means "differs".
        note(_one_line(error))
        return EXIT_CANNOT_RUN


def _differs(options: argparse.Namespace) -> bool:
    if options.command == "demo":
        return not run_demo()
    require_extra("cli", "this command", "pandas", "pyarrow", "chardet", "clevercsv")
    from reproboost._cli.cuts_command import run_cuts
    from reproboost._cli.diff_command import run_diff
    from reproboost._cli.predict_command import run_predict
    from reproboost._cli.train_command import run_train
    from reproboost._cli.verify_command import run_check_certificate, run_verify

    outcome = {
        "train": run_train,
        "predict": run_predict,
        "verify": run_verify,
        "check-certificate": run_check_certificate,
        "diff": run_diff,
        "cuts": run_cuts,
    }[options.command](options)
    for line in [json.dumps(outcome.facts)] if options.json else map(printable, outcome.lines):
        print(line)
    return outcome.differs


def _one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    text = str(error).partition("\nStack trace")[0].strip()
    is_expected = isinstance(
        error, ValueError | OSError | MemoryError | OverflowError | ImportError
    )
    return text if is_expected and text else f"{type(error).__name__}: {text}"


if __name__ == "__main__":
    sys.exit(main())
