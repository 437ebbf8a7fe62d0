"""Run benchmarks, print their tables, and put them in docs/performance.md."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "performance.md"


def main():
    known = re.findall(r"<!-- (\w+) -->", PAGE.read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(known)}; by default all")
    parser.add_argument("--optima", help="a folder of point sets and proven optima, for optima.py")
    options = parser.parse_args()
    for name in options.names or known:
        extra = [options.optima] if name == "optima" and options.optima else []
        tables = subprocess.run(
            [sys.executable, HERE / f"{name}.py", *extra], stdout=subprocess.PIPE, text=True, check=True
        ).stdout
        print(f"## {name}\n\n{tables}", flush=True)
        before, _, rest = PAGE.read_text().partition(f"<!-- {name} -->")
        PAGE.write_text(f"{before}<!-- {name} -->\n{tables.strip()}\n\n{rest[rest.index('<!-- /end -->') :]}")


if __name__ == "__main__":
    main()
