"""How reading time and memory grow with a file's size: python benchmarks/reading_growth.py

Each file is read at two sizes, in a process of its own that may use 2 GB.
"""

import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import openpyxl
import pptx

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.support.documents import FILLER, book, new_pdf, paragraph, saved, word
from tests.support.reading import read

SIZES = (100_000, 1_000_000)  # characters


def filled(unit: str, size: int) -> str:
    return "".join(unit.replace("@", str(number)) for number in range(size // len(unit)))


def pdf(size: int) -> bytes:
    pages = new_pdf()
    for number in range(size // len(FILLER)):
        if number % 50 == 0:
            pages.add_page()
        pages.text(50, 80 + 13 * (number % 50), f"{FILLER} {number}")
    return bytes(pages.output())


def deck(size: int) -> bytes:
    slides = pptx.Presentation()
    for number in range(size // (20 * len(FILLER))):
        title, body = slides.slides.add_slide(slides.slide_layouts[1]).placeholders
        title.text, body.text = f"Part {number}", f"{FILLER} {number}\n" * 20
    return saved(slides)


def workbook(size: int) -> bytes:
    sheets = openpyxl.Workbook()
    sheets.active.append(["Name", "Notes", "Fee"])
    for number in range(size // len(FILLER)):
        sheets.active.append([f"Dome {number}", FILLER, number])
    return saved(sheets)


PAGE = f"<h2>Part @</h2><p>{FILLER} @</p><table><tr><th>A<th>B<tr><td>@<td>b</table>"
FILES = {
    "usual.md": lambda n: filled(f"## Part @\n\n{FILLER} `@` [a](b)\n\n```\nrun @\n```\n\n", n),
    "usual.html": lambda n: filled(PAGE, n),
    "usual.rst": lambda n: filled(f"Part @\n============\n\n{FILLER} ``@`` *a*\n\n", n),
    "usual.docx": lambda n: word(filled(paragraph(f"{FILLER} @"), n)),
    "usual.epub": lambda n: book(filled(PAGE, n)),
    "usual.pdf": pdf,
    "usual.pptx": deck,
    "usual.xlsx": workbook,
    "field.json": lambda n: json.dumps({"text": filled(PAGE, n)}),
    "pictures.md": lambda n: "![" * (n // 2),
    "brackets.md": lambda n: filled("![" * 40 + "\n\n", n),
    "stars.md": lambda n: filled("*a _b ~c ", n),
    "tags.md": lambda n: filled("<Ab {{ {% {/* $a `b ", n),
    "one-line.md": lambda n: filled("a-b: c! ", n),
    "headings.md": lambda n: filled("# a\n", n),
    "unclosed.html": lambda n: filled("<div>a @ b c d", n),
    "code.html": lambda n: filled("<pre>@</pre>", n),
    "tags.xml": lambda n: (
        "<mediawiki><page><revision><text>"
        f"{filled('&lt;b&gt;a @ ', n)}</text></revision></page></mediawiki>"
    ),
}


def measure(name: str, size: int) -> str:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        read(path, FILES[name](1000))  # imports
        content = FILES[name](size)
        start = time.process_time()
        reading = read(path, content)
        took = time.process_time() - start
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    outcome = "refused" if "limit" in str([reading.error, reading.reasons]) else "read"
    return f"{took:6.2f} s {memory:5.0f} MB {outcome:8}"


def main() -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in sys.argv[1:] or FILES:
            print(
                f"{name:15}", *(pool.submit(measure, name, n).result() for n in SIZES), flush=True
            )


if __name__ == "__main__":
    main()
