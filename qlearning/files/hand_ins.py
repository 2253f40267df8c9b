"""A class's files, from paths, uploads, folders and zips."""

import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from qlearning.files.exports import guarded, table_csv
from qlearning.files.saved_arrays import is_npz, members
from qlearning.files.sources import content_of
from qlearning.marking.sheets import HandIn, Sheet
from qlearning.problems import InputError, limits

MOST_FILES = 1000
MOST_BYTES = 100 * 2**20  # of a whole class, unpacked


def _is_archive(name: str, content: Any) -> bool:
    """A zip of files, as workbooks and NumPy's and PyTorch's files are not."""
    if not isinstance(content, bytes) or len(content) > limits.FILE_BYTES:
        return False
    names = [each.filename for each in members(content)]
    own_format = any(each in ("[Content_Types].xml", "mimetype") or each.endswith("/data.pkl") for each in names)
    return bool(names) and not own_format and (name.lower().endswith(".zip") or not is_npz(content))


def _is_folder(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)  # noqa: PTH112 (Path raises on long text)


def class_of(sources: Sequence[Any]) -> tuple[list[HandIn], bool]:
    """The files that paths, tables, folders and zips come to, and whether that is one table which was given alone."""
    listed = sources[0] if len(sources) == 1 and isinstance(sources[0], list | tuple) else ()
    if listed and all(_is_path(each) or hasattr(each, "read") for each in listed):
        sources = listed
    names = [
        str(each if _is_path(each) else getattr(each, "name", f"table {at}")) for at, each in enumerate(sources, 1)
    ]
    files = gathered(list(zip(names, sources, strict=True)))
    return files, sources is not listed and len(names) == 1 and [file.name for file in files] == names


def _is_path(source: Any) -> bool:
    return isinstance(source, os.PathLike) or (
        isinstance(source, str) and bool(re.fullmatch(r"[^\n\[{]*[./\\][^\n\d][^\n\[{]*", source))
    )


def gathered(sources: Sequence[tuple[str, Any]]) -> list[HandIn]:
    """Every file of some named sources. A class that is past a limit is refused before any of it is marked."""
    found, total = list[HandIn](), 0
    waiting = [(0, each) for name, source in sources for each in _of_source(name, source)][::-1]
    while waiting:
        depth, each = waiting.pop()
        total += each.size
        if len(found) + len(waiting) >= MOST_FILES:
            raise InputError(f"There are more than {MOST_FILES:,} files, which is the limit for one class.")
        if total > MOST_BYTES:
            raise InputError(f"The files come to more than {MOST_BYTES >> 20} MB unpacked, the limit for one class.")
        inside = _of_zip(each) if depth < 2 and (not depth or each.name.lower().endswith(".zip")) else None
        if inside is None:
            found.append(each)
        else:
            named = len(sources) > 1 or found or waiting
            waiting += [
                (depth + 1, one._replace(name=f"{each.name}/{one.name}") if named else one) for one in inside[::-1]
            ]
    if not found:
        raise InputError("There are no files to check in this.")
    return found


def zipped(files: Sequence[tuple[str, bytes]]) -> bytes:
    """Several files as one. A name that recurs is numbered."""
    seen: Counter[str] = Counter()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            seen[name] += 1
            archive.writestr(name if seen[name] == 1 else f"({seen[name]}) {name}", content)
    return packed.getvalue()


def sheet_csv(sheet: Sheet) -> bytes:
    """Names and reasons stay text in a spreadsheet."""
    table = sheet.table
    texts = {name: table[name].map(guarded) for name in ("file", "identical_to", "error")}
    return table_csv(table.assign(**texts), index=False)


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) or part == "Thumbs.db" for part in PurePosixPath(name).parts)


def _of_source(name: str, source: Any) -> Iterator[HandIn]:
    if _is_folder(source):
        paths = (path for path in Path(source).rglob("*") if path.is_file())
        shown = (path for path in paths if not _is_hidden(path.relative_to(source).as_posix()))
        for path in sorted(islice(shown, MOST_FILES + 1)):
            yield HandIn(path.relative_to(source).as_posix(), path.stat().st_size, partial(content_of, path))
        return
    source = content_of(source) if hasattr(source, "read") else source  # a stream can be read only once
    on_disk = _is_path(source) and os.path.isfile(source)  # noqa: PTH113
    size = Path(source).stat().st_size if on_disk else len(source) if isinstance(source, bytes) else 0
    yield HandIn(name, size, partial(content_of, source))


def _of_zip(file: HandIn) -> list[HandIn] | None:
    try:
        if not _is_archive(file.name, data := file.read()):
            return None
    except InputError:
        return None  # marking it gives the reason
    archive = zipfile.ZipFile(io.BytesIO(data))

    def read(member: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(member) as opened:
                return opened.read(min(member.file_size, limits.FILE_BYTES) + 1)
        except Exception:  # zipfile lets through whatever its decompressors raise
            raise InputError("This file cannot be unpacked: it is damaged or has a password.") from None

    shown = [each for each in archive.infolist() if not each.is_dir() and not _is_hidden(each.filename)]
    return sorted((HandIn(each.filename, each.file_size, partial(read, each)) for each in shown), key=lambda f: f.name)
