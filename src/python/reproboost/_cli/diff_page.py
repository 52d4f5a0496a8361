"""A difference between two models, as one page that needs nothing else."""

from collections.abc import Iterable, Sequence
from typing import Any

from reproboost._audit.diff import Difference
from reproboost._audit.pages import bullets, page, shown
from reproboost._audit.predictions import Divergence
from reproboost._cli.plots import divergence_svg

_FOOTER = """A digest is the SHA-256 of a model's trees. Fingerprints of data catch accidents, not
forgery. To show that a model comes from some data, run <code>reproboost verify</code>. Rounds,
trees and nodes are counted from 0."""

_Row = tuple[str, Any, Any]


def diff_page(
    found: Difference,
    files: Sequence[str],
    manifests: Sequence[dict[str, Any]],
    margins: Divergence | None,
) -> bytes:
    """A model without a manifest has an empty one."""
    kind, verdict = ("differs", "differ") if found else ("same", "are the same")
    parts = [
        f'<h1 class="{kind}">The models {verdict}</h1>',
        _table([("file", files[0], files[1]), ("digest", found.digests[0], found.digests[1])], 1),
        *_cause(found),
        *_node(found),
        *_predictions(found),
        "<h2>Divergence by round</h2>",
        divergence_svg(found.nodes_by_round, margins),
    ]
    if any(manifests):
        a, b = (_facts(manifest) for manifest in manifests)
        rows = [(name, a.get(name, "none"), b.get(name, "none")) for name in a | b]
        parts += ["<h2>Manifests</h2>", _table(rows)]
    return page("Model comparison", parts, _FOOTER)


def _cause(found: Difference) -> Iterable[str]:
    for index, own in enumerate(found.causes):
        title = "Also" if index else "First cause" if found else "A difference without effect"
        yield f"<h2>{title}: the {own['cause']}</h2>{bullets(own['findings'])}"
    if not found.has_manifests:
        yield "<p>Data, parameters and cuts were not compared: that needs both manifests.</p>"


def _node(found: Difference) -> Iterable[str]:
    if node := found.node:
        where = f"from the root: {node['path']}" if node["path"] else "the root"
        yield "<h2>First node that differs</h2>"
        yield f"<p>Round {node['round']}, tree {node['tree']}, node {node['node']} ({where}).</p>"
        yield _table([("node", node["a"], node["b"])])


def _predictions(found: Difference) -> Iterable[str]:
    if found.largest_change is not None:
        yield "<h2>Predictions on the given data</h2>"
        yield f"<p>The largest change in a prediction is {found.largest_change:.6g}."
        if found.flipped is not None:
            yield f"The predicted class flips for {100 * found.flipped:.3g}% of the rows."
        yield "</p>"


def _facts(manifest: dict[str, Any]) -> dict[str, Any]:
    if not manifest:
        return {}
    facts = {"rounds": manifest["rounds"]}
    for run in (manifest, *manifest["resumes"]):
        suffix = f", from round {run['first_round']}" if run is not manifest else ""
        own: dict[str, Any] = {"trained by": "another program"}
        if "params" in run:
            own = {
                "algorithm version": run["algorithm_version"],
                "rows": run["rows"],
                "table fingerprint": run["fingerprints"]["table"],
                "custom objective": "yes" if run["custom_objective"] else "no",
                "changes between rounds": len(run["param_changes"]),
                **run["params"],
            }
        facts |= {name + suffix: value for name, value in own.items()}
    return facts


def _table(rows: Sequence[_Row], first_marked: int = 0) -> str:
    lines = ['<table><tr><th></th><th scope="col">A</th><th scope="col">B</th></tr>']
    for index, row in enumerate(rows):
        name, a, b = (shown(cell) for cell in row)
        mark = ' class="differs"' if a != b and index >= first_marked else ""
        lines.append(f'<tr{mark}><th scope="row">{name}</th><td>{a}</td><td>{b}</td></tr>')
    return "\n".join([*lines, "</table>"])
