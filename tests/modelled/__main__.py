"""`python -m tests.modelled 5000 [FIRST]` plays that many seeds, and prints each fault shrunk."""

import argparse
import sys

from tests.modelled.evening import report

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("count", type=int)
parser.add_argument("first", type=int, nargs="?", default=0)
asked, faults = parser.parse_args(), 0
for seed in range(asked.first, asked.first + asked.count):
    if found := report(seed):
        faults += 1
        print(found, end="\n\n", flush=True)
print(f"{asked.count} seeds, {faults} with a fault")
sys.exit(bool(faults))
