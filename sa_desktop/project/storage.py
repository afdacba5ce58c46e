"""The project file: an uncompressed zip of JSON and .npy, in which each result is a part of its own."""

import json
import logging
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from sa_desktop.core import __version__
from sa_desktop.core.arrays import Array
from sa_desktop.core.files import replacing
from sa_desktop.core.notices import Refusal, out_of_memory
from sa_desktop.core.results import Result
from sa_desktop.core.settings import configure
from sa_desktop.methods import registry
from sa_desktop.project import codec
from sa_desktop.project.migrations import MIGRATIONS, format_1
from sa_desktop.project.migrations.migration import rekeyed
from sa_desktop.project.study import UNREADABLE, Run, Study

log = logging.getLogger(__name__)

SUFFIX = ".saproj"
FORMAT = 3
INDEX = "project.json"


def save(study: Study, path: Path) -> None:
    """Whatever happens meanwhile, the path holds the old project or the new one, whole."""
    results = {position: run.result for position, run in enumerate(study.runs) if run.result}
    # Results share their columns, also those that the data set no longer has, and nothing else.
    shared = [item for result in results.values() for item in _data_of(result)]
    bare = replace(study, runs=tuple(replace(run, result=None) for run in study.runs))
    main = codec.Encoder()
    for value in (*shared, bare):
        main.encode(value)
    with replacing(Path(path)) as draft, zipfile.ZipFile(draft, "w") as archive:
        _write_part(archive, "", main, format=FORMAT, program=__version__, results=list(results))
        for position, result in results.items():
            part = codec.Encoder(main)
            part.encode(result)
            _write_part(archive, _folder(position), part)


def load(path: Path) -> Study:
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
            raise _newer(path, index)
        migrations = [MIGRATIONS[format] for format in range(index["format"], FORMAT)]

        def upgrade(tag: str, fields: dict[str, Any]) -> tuple[str, dict[str, Any]]:
            for migration in migrations:
                tag, fields = migration.record(tag, fields)
            return tag, fields

        def result_part(folder: str) -> Any:
            nodes = json.loads(archive.read(folder + INDEX))["nodes"]
            return codec.Decoder(nodes, _read_arrays(archive, folder), upgrade, main).last()

        main = codec.Decoder(index["nodes"], _read_arrays(archive, ""), upgrade)
        if index["format"] == 1:
            readers = {k: partial(main.value, n) for k, n in format_1.detach_results(index["nodes"]).items()}
        else:
            readers = {k: partial(result_part, _folder(k)) for k in index["results"]}
        _check(study := main.last())
        runs = (_with_result(run, readers[k]) if k in readers else run for k, run in enumerate(study.runs))
        study = replace(study, runs=tuple(runs))
    try:
        for analysis in study.analyses:
            configure(registry.method(analysis.method).settings, analysis.settings)
    except Refusal as unknown:
        raise _newer(path, index, f" {unknown.notice.text}") from unknown
    return rekeyed(study, migrations) if migrations else study


def _with_result(run: Run, read: Callable[[], Any]) -> Run:
    """A result that cannot be read is not run yet: it never costs the project."""
    try:
        if not isinstance(result := read(), Result):
            raise TypeError("Not a result")
        registry.method(result.method), result.sample.y, result.ranking.significant
    except MemoryError:
        raise
    except Exception:
        log.warning("The result of %s could not be read", run.job, exc_info=True)
        return replace(run, problem=UNREADABLE)
    return replace(run, result=result)


def _newer(path: Path, index: dict[str, Any], cause: str = "") -> Refusal:
    text = f"{path} was saved by SA Desktop {index['program']}, and this is {__version__}.{cause}"
    return Refusal("newer-project", text, "Open it with that newer version.")


def _check(study: object) -> None:
    """Raises unless the parts fit together."""
    if not isinstance(study, Study):
        raise TypeError("Not a study")
    for dataset in study.datasets:
        if any(column.values.shape != (dataset.row_count,) for column in dataset.columns):
            raise ValueError("Columns of unequal length")
        if not dataset.roles.keys() <= {c.name for c in dataset.columns} | {
            h.name for h in dataset.histories
        }:
            raise ValueError("A role without a column")
    for run in study.runs:
        study.dataset(run.dataset), study.dataset(run.base or run.dataset), study.analysis(run.analysis)


def _data_of(result: Result) -> Iterator[object]:
    sample = result.sample
    yield from (*sample.inputs, sample.response, sample.ids, sample.weight, sample.replicate, sample.history)


def _folder(position: int) -> str:
    return f"results/{position}/"


def _write_part(archive: zipfile.ZipFile, folder: str, part: codec.Encoder, **heading: Any) -> None:
    text = json.dumps({**heading, "nodes": part.nodes}, separators=(",", ":"), check_circular=False)
    archive.writestr(folder + INDEX, text)
    for kind, pieces in part.arrays.items():
        with archive.open(f"{folder}{kind}.npy", "w", force_zip64=True) as member:
            _write_joined(member, pieces)


def _write_joined(member: IO[bytes], pieces: list[Array]) -> None:
    """Writes the pieces as one array, without joining them in memory."""
    length = sum(piece.size for piece in pieces)
    npy.write_array_header_1_0(
        member, {"descr": pieces[0].dtype.str, "fortran_order": False, "shape": (length,)}
    )
    for piece in pieces:
        member.write(piece.view(np.uint8).data)


def _read_arrays(archive: zipfile.ZipFile, folder: str) -> dict[str, Array]:
    names = (name.removeprefix(folder) for name in archive.namelist() if name.startswith(folder))
    own = [name for name in names if name.endswith(".npy") and "/" not in name]
    return {name.removesuffix(".npy"): _read_array(archive, folder + name) for name in own}


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(name) as member:
        array = npy.read_array(member, allow_pickle=False)
        if member.read(1) or array.dtype.kind not in "biuf":
            raise ValueError("Not one of our arrays")
    return array
