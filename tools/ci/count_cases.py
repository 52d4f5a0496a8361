"""Adds up the steps that .ci/run recorded, and fails if any of them did.

Bazel calls a target passed even if all its cases were skipped, so cases are counted from each
target's test.xml. A step with no cases, such as a linter, counts as one.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def state_of(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def count_cases(events: Path, reasons: Counter[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in events.read_text().splitlines():
        for output in json.loads(line).get("testResult", {}).get("testActionOutput", []):
            if output["name"] != "test.xml":
                continue
            for case in ElementTree.parse(unquote(urlparse(output["uri"]).path)).iter("testcase"):
                counts[state_of(case)] += 1
                for skipped in case.findall("skipped"):
                    # GoogleTest puts the file and line first.
                    reasons[
                        (skipped.get("message", "").strip() or "no reason").split("\n")[-1]
                    ] += 1
    return counts


def main(reports: Path) -> int:
    total: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for status in sorted(reports.glob("*.status")):
        events = status.with_suffix(".events")
        counts = count_cases(events, reasons) if events.exists() else Counter()
        if status.read_text().strip() != "0":
            print(f"step failed: {status.stem}")
            counts["failed"] = max(counts["failed"], 1)
        total += counts or Counter(passed=1)
    for reason, count in reasons.most_common():
        print(f"skipped {count}: {reason}")
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
