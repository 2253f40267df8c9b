"""Arrays as NumPy saves them. A pickle can run code when it is loaded, so none ever is."""

import io
import re
import zipfile

import numpy as np

from qlearning.problems import InputError, limits
from qlearning.problems.errors import quoted

PICKLED = (
    "This is a pickle, which is never opened, because it can run code. Save an array with np.save('q.npy', Q), "
    "a DataFrame with Q.to_csv('q.csv'), or a dictionary with print(dict(Q), file=open('q.txt', 'w'))."
)


def members(data: bytes) -> list[zipfile.ZipInfo]:
    """What a zip file holds. Nothing, if it is none."""
    try:
        return zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise InputError("This zip file is damaged.") from None


def is_npz(data: bytes) -> bool:
    """NumPy stamps its members with the first day that a zip can hold, which tells it from a zip of .npy files."""
    held = members(data)
    return bool(held) and all(each.filename.endswith(".npy") and each.date_time[0] == 1980 for each in held)


def saved_arrays(data: bytes) -> dict[str, np.ndarray] | None:
    """The arrays of an .npy or .npz file by their names. None for any other file."""
    if len(data) > limits.FILE_BYTES:
        return None
    if re.match(rb"\x80[\x02-\x05]", data) or any(each.filename.endswith("/data.pkl") for each in members(data)):
        raise InputError(PICKLED)
    if not data.startswith(b"\x93NUMPY") and not is_npz(data):
        return None
    if sum(each.file_size for each in members(data)) > limits.FILE_BYTES:
        raise InputError("The arrays unpack to more than the limit of 25 MB.")
    try:
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        return {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except Exception as error:  # NumPy lets through whatever its header parser and zlib raise
        damaged = f"This NumPy file is damaged: {quoted(error)}"
        raise InputError(PICKLED if "allow_pickle" in str(error) else damaged) from None
