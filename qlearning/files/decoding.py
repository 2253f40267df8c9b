"""From a file's bytes to text or a workbook's cells."""

import re

lazy import chardet

from qlearning.files.tables import Table
from qlearning.files.workbooks import workbook
from qlearning.problems import InputError, limits

# What editors and spreadsheets save in. With more to choose from, short tables are misjudged.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "gb18030", "big5hkscs", "cp932", "cp949")


def decoded(data: bytes | str, sheet: str | None = None) -> Table | str:
    """A workbook's cells, or text with plain line ends."""
    if len(data) > limits.FILE_BYTES:
        raise InputError("The input is larger than the limit of 25 MB.")
    if isinstance(data, bytes):
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return workbook(data, sheet)

        encoding = chardet.detect(data, max_bytes=limits.FILE_BYTES, include_encodings=ENCODINGS)["encoding"]
        data = data.decode(encoding, "replace") if encoding else "\0"
    if "\0" in data:
        raise InputError("This is not text. Save it as CSV, .xlsx or plain text in UTF-8.")
    if not data.strip("\ufeff \t\r\n"):
        raise InputError("The input is empty.")
    text = re.sub(r"\r+\n|\r", "\n", data).replace("\ufeff", "").removesuffix("\x1a")
    return re.sub(r"(?m)^```\w*$", "", text) if "```" in text else text  # copied with Markdown's fence
