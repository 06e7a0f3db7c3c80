"""Bounds on input, above what real collections hold. docs/formats.md states them."""

MB = 1 << 20

TEXT_BYTES = 256 * MB  # a text file, or one line or record of a streamed format
MARKUP_BYTES = 64 * MB  # Markdown, HTML and a Word file's text, whose trees are far larger
WHOLE_FILE_BYTES = 2048 * MB  # a JSON array, or a compressed file that needs random access
PDF_PAGES = 20_000
FOLDER_DEPTH = 64
PACKING_DEPTH = 4  # archives and compressions inside one another
ARCHIVE_MEMBERS = 1_000_000
EXPANSION = 500  # text compresses 3 to 30 times
EXPANSION_ALLOWANCE = 128 * MB  # this much may be unpacked whatever the ratio
NAMED_RECORDS = 20  # broken records listed for one file; the rest are counted
