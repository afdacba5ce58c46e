"""The project file: an uncompressed zip of project.json and one .npy for each element type."""

import json
import zipfile
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from sa_desktop.core import __version__
from sa_desktop.core.arrays import Array
from sa_desktop.core.files import replacing
from sa_desktop.core.notices import Refusal, out_of_memory
from sa_desktop.methods import registry
from sa_desktop.project import codec
from sa_desktop.project.study import Study

SUFFIX = ".saproj"
FORMAT = 1
INDEX = "project.json"


def save(study: Study, path: Path) -> None:
    """Whatever happens meanwhile, the path holds the old project or the new one, whole."""
    encoder = codec.Encoder()
    encoder.encode(study)
    index = {"format": FORMAT, "program": __version__, "nodes": encoder.nodes}
    with replacing(Path(path)) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(INDEX, json.dumps(index, separators=(",", ":"), check_circular=False))
        for kind, pieces in encoder.arrays.items():
            with archive.open(f"{kind}.npy", "w", force_zip64=True) as member:
                _write_joined(member, pieces)


def load(path: Path) -> Study:
    for name in registry.NAMES:
        registry.method(name)  # each declares the records of its own results
    try:
        file = open(path, "rb")  # noqa: SIM115 - errors in opening it are told apart from damage
    except OSError as error:
        remedy = "Check that it has not been moved, and that you may read it."
        raise Refusal("cannot-read", f"{path} could not be opened: {error.strerror}.", remedy) from error
    with file:
        try:
            return _read(file, path)
        except Refusal:
            raise
        except MemoryError as error:
            raise out_of_memory() from error
        except Exception as error:  # zipfile, json and numpy each have their own ways to reject bytes
            raise Refusal(
                "damaged-project",
                f"{path} is damaged, or is not an SA Desktop project.",
                "Open a backup copy, or import the simulator's export again. The file has not been changed.",
            ) from error


def _read(file: IO[bytes], path: Path) -> Study:
    with zipfile.ZipFile(file) as archive:
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise ValueError("A compressed member could unpack to any size")
        index = json.loads(archive.read(INDEX))
        if index["format"] > FORMAT:
            raise Refusal(
                "newer-project",
                f"{path} was saved by SA Desktop {index['program']}, and this is {__version__}.",
                "Open it with that newer version.",
            )
        members = (name for name in archive.namelist() if name.endswith(".npy"))
        arrays = {name.removesuffix(".npy"): _read_array(archive, name) for name in members}
    study = codec.decode(index["nodes"], arrays)
    _check(study)
    return study


def _check(study: object) -> None:
    """Raises unless the parts fit together."""
    if not isinstance(study, Study):
        raise TypeError("Not a study")
    for dataset in study.datasets:
        if any(column.values.shape != (dataset.row_count,) for column in dataset.columns):
            raise ValueError("Columns of unequal length")
    for run in study.runs:
        study.dataset(run.dataset), study.analysis(run.analysis)
    if not {analysis.method for analysis in study.analyses} <= {*registry.NAMES}:
        raise ValueError("An unknown method")


def _write_joined(member: IO[bytes], pieces: list[Array]) -> None:
    """Writes the pieces as one array, without joining them in memory."""
    length = sum(piece.size for piece in pieces)
    npy.write_array_header_1_0(
        member, {"descr": pieces[0].dtype.str, "fortran_order": False, "shape": (length,)}
    )
    for piece in pieces:
        member.write(piece.view(np.uint8).data)


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(name) as member:
        array = npy.read_array(member, allow_pickle=False)
        if member.read(1) or array.dtype.kind not in "biuf":
            raise ValueError("Not one of our arrays")
    return array
