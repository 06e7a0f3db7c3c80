"""Writes a table that stands inside a document as prose."""

from collections.abc import Sequence

from sea_tui.knowledge.indexing.paragraphs import ends_sentence


def table_paragraphs(rows: Sequence[Sequence[str]]) -> list[str]:
    """A paragraph for each row. Cells carry their headers, since a passage may begin anywhere."""
    cells = [[" ".join(cell.split()) for cell in row] for row in rows]
    cells = [row for row in cells if any(row)]
    if len(cells) < 2 or len(cells[0]) < 2 or max(map(len, cells[0])) > 60:
        # A table used for layout, or a box around a note.
        return [cell for row in rows for cell in row if cell.strip()]
    header, *body = cells
    if len(header) == 2 and not all(header):  # a list of properties under a caption
        header, body = [], [[": ".join(filter(None, row))] for row in body if all(row)]
    written = []
    for row in body:
        names = header if len(row) == len(header) else [""] * len(row)
        pairs = zip(names, row, strict=True)
        line = "; ".join(
            f"{name.rstrip(':')}: {cell}" if name else cell for name, cell in pairs if cell
        )
        written.append(line if ends_sentence(line) else f"{line}.")
    return written
