import io
import json
import multiprocessing
import random
import time
import zipfile
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

from sa_desktop.core.notices import Refusal
from sa_desktop.project import storage
from tests.project.studies import completed, small_study


@pytest.fixture(scope="module")
def study():
    return completed(small_study(method="auto")).with_commentary("Runs", "y", "Σ 線量 =1+1")


@pytest.fixture
def path(study, tmp_path):
    storage.save(study, tmp_path / "study.saproj")
    return tmp_path / "study.saproj"


def plain(value):
    """Comparable all the way down."""
    if is_dataclass(value):
        return type(value).__name__, [plain(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return plain(tuple(value.items()))
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return repr(value.item() if isinstance(value, np.generic) else value)


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(members.pop(storage.INDEX))
    change(index, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**members, storage.INDEX: json.dumps(index)}.items():
            archive.writestr(name, content)


def test_a_project_reopens_whole_and_up_to_date(study, path):
    opened = storage.load(path)
    assert plain(opened) == plain(study)
    assert opened.pending == ()
    assert opened.runs[0].result.sample.column("a").values is opened.datasets[0].column("a").values


def test_long_and_non_ascii_paths(study, tmp_path):
    path = tmp_path / "Dépôt 処分場" / ("é" * 100 + ".saproj")
    path.parent.mkdir()
    storage.save(study, path)
    assert plain(storage.load(path)) == plain(study)


def test_a_newer_project_names_its_version(path):
    rewrite(path, lambda index, members: index.update(format=storage.FORMAT + 1, program="9.1"))
    with pytest.raises(Refusal, match=r"saved by SA Desktop 9\.1"):
        storage.load(path)


def test_a_missing_project_is_not_called_damaged(tmp_path):
    with pytest.raises(Refusal, match=r"gone\.saproj could not be opened"):
        storage.load(tmp_path / "gone.saproj")


def test_opening_runs_nothing_that_the_file_holds(path, tmp_path):
    class MakesFile:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    pickled = io.BytesIO()
    np.save(pickled, np.array([MakesFile()]), allow_pickle=True)
    rewrite(path, lambda index, members: members.update({"f8.npy": pickled.getvalue()}))
    with pytest.raises(Refusal, match="damaged"):
        storage.load(path)
    assert not (tmp_path / "ran").exists()


def test_damaged_bytes_are_refused_or_cost_only_a_result_or_change_nothing(study, path):
    whole, chance, noticed = path.read_bytes(), random.Random(0), 0
    for _ in range(200):
        at = chance.choice([chance.randrange(len(whole)), len(whole) - chance.randrange(1, 400)])
        path.write_bytes(whole[:at] + chance.choice([b"", chance.randbytes(1) + whole[at + 1 :]]))
        try:
            opened = storage.load(path)
        except Refusal:
            noticed += 1
            continue
        runs = [old if new.unreadable else new for old, new in zip(study.runs, opened.runs, strict=True)]
        assert plain(replace(opened, runs=tuple(runs))) == plain(study)
        noticed += any(run.unreadable for run in opened.runs)
    assert noticed > 150


@pytest.mark.parametrize("member", ["project.json", "f8.npy"])
def test_a_result_that_cannot_be_read_is_not_run_and_says_so(study, path, member):
    rewrite(path, lambda index, members: members.update({f"results/0/{member}": b"spoiled"}))
    opened, lost = storage.load(path), study.runs[0].job
    assert opened.pending == (lost,)
    assert opened.status(lost) == "not run"
    assert "could not be read" in opened.run(lost).problem.text
    assert plain(replace(opened, runs=opened.runs[1:])) == plain(replace(study, runs=study.runs[1:]))
    assert not completed(opened).commentary_is_stale("Runs", "y")


def test_a_setting_that_this_version_lacks_is_named(study, path):
    storage.save(replace(study, analyses=(replace(study.analyses[0], settings={"novel": 1}),)), path)
    with pytest.raises(Refusal, match=r"saved by SA Desktop .*no setting “novel”"):
        storage.load(path)


def test_altered_contents_are_refused_or_give_a_working_study(path):
    whole, chance, refused = path.read_bytes(), random.Random(0), 0

    def alter(index, members):
        content = chance.choice([content for _, content in index["nodes"] if content])
        place = chance.choice(list(content)) if isinstance(content, dict) else chance.randrange(len(content))
        content[place] = chance.choice([None, -1, 1e300, "x", [0], [10**6], [], {}, True])

    for _ in range(300):
        path.write_bytes(whole)
        rewrite(path, alter)
        try:
            opened = storage.load(path)
        except Refusal:
            refused += 1
        else:
            assert all(opened.status(job) and opened.result(job) is not False for job in opened.jobs)
    assert refused > 150


def save_forever(studies, path, started):
    started.set()
    while True:
        for study in studies:
            storage.save(study, path)


@pytest.mark.skipif("forkserver" not in multiprocessing.get_all_start_methods(), reason="needs quick starts")
def test_a_save_killed_at_any_moment_leaves_the_old_or_the_new_project(tmp_path):
    old = small_study(rows=20_000)
    new, path = replace(old, analyses=()), tmp_path / "study.saproj"
    storage.save(old, path)
    context, chance, seen = multiprocessing.get_context("forkserver"), random.Random(0), set()
    context.set_forkserver_preload([__name__])
    for _ in range(100):
        started = context.Event()
        saver = context.Process(target=save_forever, args=((new, old), path, started))
        saver.start()
        assert started.wait(60)
        time.sleep(chance.uniform(0, 0.03))
        saver.kill()
        saver.join()
        opened = storage.load(path)
        assert plain(opened.datasets) == plain(old.datasets)
        seen.add(len(opened.analyses))
    assert seen == {0, 1}
    storage.save(old, path)
    assert list(tmp_path.iterdir()) == [path]
