"""What the HTML pages share. Each is one file, without scripts or links."""

import re
from collections.abc import Iterable
from html import escape

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: white;
       max-width: 54rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; padding: .6rem 1rem; border-left: 6px solid; }
h1.same { background: #e8f5ec; border-color: #1d7a3c; }
h1.differs { background: #fcecea; border-color: #b3261e; }
h1.open { background: #fff4d6; border-color: #9a6700; }
h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; font-size: .9rem; }
th, td { text-align: left; vertical-align: top; padding: .25rem .5rem;
         border-bottom: 1px solid #d9dee5; }
tr > :first-child { width: 26%; }
td { font-family: ui-monospace, monospace; }
tr.differs { background: #fff4d6; }
tr.differs th::after { content: " \\2260"; }
table.plain { margin-bottom: 1.5rem; }
table.plain td { font-family: inherit; }
table.plain td code { font-size: .85rem; }
.bar { height: .8rem; background: #1f77b4; }
@media print { h2 { break-after: avoid; } tr, svg { break-inside: avoid; } }
svg { width: 100%; height: auto; }
footer { margin-top: 2rem; color: #556070; font-size: .85rem; }
"""


def printable(text: str) -> str:
    """On one line, and with nothing that would command a terminal or turn other text around."""
    unsafe = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)


def shown(value: object) -> str:
    """As text in a page, whatever it holds."""
    return escape(printable(str(value)))


def bullets(sentences: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{shown(sentence)}</li>" for sentence in sentences) + "</ul>"


def page(title: str, parts: Iterable[str], footer: str) -> bytes:
    """The parts and the footer are HTML."""
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f"<title>{shown(title)}</title>\n<style>{_STYLE}</style>",
        *parts,
        f"<footer>{footer}</footer>\n</html>\n",
    ]
    return "\n".join(lines).encode(errors="replace")
