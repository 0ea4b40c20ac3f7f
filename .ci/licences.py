"""Prints the licences of the crates that a build holds. Usage: licences.py PACKAGE TARGET"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NOTICE_NAMES = ("LICEN", "COPYING", "NOTICE", "UNLICENSE")


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


def main(package: str, target: str) -> None:
    tree = cargo("tree", "--package", package, "--target", target, "--edges", "normal,no-proc-macro", "--prefix=none")
    held = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    crates_by_text: defaultdict[str, list[str]] = defaultdict(list)
    for crate in json.loads(cargo("metadata", "--format-version=1", "--filter-platform", target))["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if name not in held or crate["source"] is None:
            continue
        print(f"{name}: {crate['license']}")
        for path in sorted(Path(crate["manifest_path"]).parent.iterdir()):
            if path.is_file() and path.name.upper().startswith(NOTICE_NAMES):
                crates_by_text[path.read_text(encoding="utf-8").strip()].append(name)
    for text, names in crates_by_text.items():
        print(f"\n{'=' * 80}\nFor {', '.join(names)}:\n\n{text}")


if __name__ == "__main__":
    main(*sys.argv[1:])
