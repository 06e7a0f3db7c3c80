"""Times reading and splitting, without embedding: python benchmarks/reading.py SOURCE..."""

import sys
import time

from sea_tui.knowledge.documents import Columns, Unreadable
from sea_tui.knowledge.indexing.passages import split
from sea_tui.knowledge.readers import find_files, read_documents


def main() -> None:
    print(f"{'file':32}{'documents':>10}{'passages':>10}{'CPU s':>8}{'wall s':>8}")
    for path in find_files(sys.argv[1:])[0]:
        cpu, wall = time.process_time(), time.perf_counter()
        try:
            counts = [len(split(d).passages) for d in read_documents(path, Columns(), print)]
        except Unreadable as error:
            print(f"{path.name:32}{error}")
            continue
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        print(f"{path.name:32}{len(counts):10,}{sum(counts):10,}{cpu:8.2f}{wall:8.2f}")


if __name__ == "__main__":
    main()
