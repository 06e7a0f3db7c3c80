"""Bounds on input, above what real collections hold. docs/formats.md states them."""

MB = 1 << 20

TEXT_BYTES = 256 * MB  # a text file, or one line or record of a streamed format
MARKUP_BYTES = 64 * MB  # HTML, whose parsed tree is far larger
MARKDOWN_BYTES = 16 * MB  # its parser is slower
RST_BYTES = 4 * MB
RST_MARKS = 2_000  # asterisks and backticks in one paragraph
RST_PARAGRAPH = 100_000  # characters on one line
SHEET_COLUMNS = 16_384  # as in Excel
PACKAGE_BYTES = 128 * MB  # the unpacked text parts of an Office file or EPUB
PACKAGE_ALLOWANCE = 8 * MB  # of those, this much may be unpacked whatever the ratio
NESTING = 100  # elements, lists, quotations or brackets inside one another
UNCLOSED_BRACKETS = 5_000  # in all of a Markdown file
UNCLOSED_TAGS = 100_000  # of the kinds that are flattened rather than nested
TABLE_GROWTH = 50  # times its own text, once merged cells and headers are repeated
JSON_BYTES = 1024 * MB  # a file that is one JSON value, and so cannot be streamed
WHOLE_FILE_BYTES = 8192 * MB  # a compressed PDF, Parquet, Word or zip file, once unpacked
PDF_PAGES = 20_000
PDF_STREAM_BYTES = 16 * MB  # what draws one page, unpacked
PDF_PAGE_CHARACTERS = 200_000
PDF_PAGE_PIECES = 5_000  # runs of words; ordering them takes the square of this
PICTURE_BYTES = 256 * MB
PICTURE_PIXELS = 80_000_000
PICTURE_SIDE = 16  # the fewest pixels
FOLDER_DEPTH = 64
PACKING_DEPTH = 6  # archives and compressions inside one another
EXPANSION = 500  # text compresses 3 to 30 times
EXPANSION_ALLOWANCE = 64 * MB  # this much may be unpacked whatever the ratio
SAME_LINES = 1_100_000  # in a row; a spreadsheet can pad an export with 1,048,576 empty rows
BROKEN_RECORDS = 10_000  # in a row
NAMED_RECORDS = 20  # broken records listed for one file; the rest are counted
