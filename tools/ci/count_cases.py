"""Counts the cases of the steps that .ci/run records.

    count_cases.py keep STEP.events    gathers a Bazel run's cases into STEP.xml
    count_cases.py total FOLDER        adds up all steps, and fails if any of them did

Bazel calls a target passed even if all its cases were skipped, so cases are counted from each
target's test.xml. A step with no cases, such as a linter, counts as one.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def keep(events: Path) -> int:
    """A later run in another configuration overwrites the files that the events point to."""
    cases = ElementTree.Element("testsuite")
    for line in events.read_text().splitlines():
        for output in json.loads(line).get("testResult", {}).get("testActionOutput", []):
            if output["name"] == "test.xml":
                results = ElementTree.parse(unquote(urlparse(output["uri"]).path))
                cases.extend(results.iter("testcase"))
    ElementTree.ElementTree(cases).write(events.with_suffix(".xml"))
    return 0


def state_of(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def reason_of(case: ElementTree.Element) -> str:
    skipped = case.find("skipped")
    message = "" if skipped is None else skipped.get("message", "").strip()
    return message.split("\n")[-1] or "no reason given"  # GoogleTest puts the file and line first.


def total(reports: Path) -> int:
    counts: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for status in sorted(reports.glob("*.status")):
        kept = status.with_suffix(".xml")
        cases = list(ElementTree.parse(kept).iter("testcase")) if kept.exists() else []
        own = Counter(map(state_of, cases))
        reasons.update(reason_of(case) for case in cases if state_of(case) == "skipped")
        if status.read_text().strip() != "0":
            print(f"step failed: {status.stem}")
            own["failed"] = max(own["failed"], 1)
        counts += own or Counter(passed=1)
    for reason, count in reasons.most_common():
        print(f"skipped {count}: {reason}")
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit({"keep": keep, "total": total}[sys.argv[1]](Path(sys.argv[2])))
