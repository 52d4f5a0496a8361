"""A hook for MkDocs, which brings the README and the files that pages link to into the site.

The pages are written to be read in a checkout, where those lie outside their folder.
"""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, InclusionLevel

ROOT = Path(__file__).resolve().parents[2]
_LINK_OUT = re.compile(r"\]\(\.\./([^)#]+)\)")


def _front_page() -> str:
    """With its links as they would be from within docs/."""
    text = (ROOT / "README.md").read_text()
    return re.sub(r"\]\((?!\w+://|#)", "](../", text).replace("](../docs/", "](")


def on_files(files: Any, config: Any) -> Any:
    files.append(File.generated(config, "index.md", content=_front_page()))
    texts = [page.content_string for page in files.documentation_pages()]
    for name in sorted({name for text in texts for name in _LINK_OUT.findall(text)}):
        contents, kind = (ROOT / name).read_text(), Path(name).suffix.lstrip(".")
        page = f"# {name}\n\n````{'cpp' if kind in ('cc', 'h') else 'text'}\n{contents}````\n"
        front = "---\nsearch:\n  exclude: true\n---\n"
        options = {"content": front + page, "inclusion": InclusionLevel.NOT_IN_NAV}
        files.append(File.generated(config, f"files/{name}.md", **options))
    return files


def on_page_markdown(markdown: str, **_: Any) -> str:
    return _LINK_OUT.sub(r"](files/\1.md)", markdown)
