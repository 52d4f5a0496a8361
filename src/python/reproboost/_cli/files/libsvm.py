import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from reproboost._cli.files.blocks import SparseRows
from reproboost._extras import require_extra

# A label, and then index:value pairs, after any comments and rows without values.
_START = re.compile(r"(\s*(#.*|[-+.\de]+ *)\n)*+\s*[-+.\deE]+[ \t]+(qid|\d+):[^\s:]+(\s|$)")
_BLOCK_LINES = 1 << 15


def is_libsvm(lines: Iterator[str]) -> bool:
    return _START.match("".join(islice(lines, _BLOCK_LINES // 16))) is not None


def read_libsvm(lines: Callable[[], Iterator[str]]) -> SparseRows:
    """A block has only as many columns as its own rows reach."""
    require_extra("cli", "a libsvm file", "sklearn")
    from sklearn.datasets import load_svmlight_file

    def blocks() -> Iterator[dict[str, Any]]:
        rest, kinds = lines(), set()
        while text := "".join(islice(rest, _BLOCK_LINES)):
            try:
                data, label, qid = load_svmlight_file(
                    io.BytesIO(text.encode()), zero_based=True, query_id=True
                )
            except (ValueError, OverflowError) as error:
                raise ValueError(f"not valid libsvm: {error}") from error
            if label.size == 0:
                continue
            kinds.add(qid.size > 0)
            if len(kinds) > 1 or qid.size not in (0, label.size):
                raise ValueError("only some of the rows have a qid")
            yield {"data": data, "label": label} | ({"qid": qid} if qid.size else {})

    return SparseRows(blocks)
