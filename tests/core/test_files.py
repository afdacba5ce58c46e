import errno
import os

import pytest

from sa_desktop.core.files import replacing
from sa_desktop.core.notices import Refusal


@pytest.fixture
def target(tmp_path):
    (tmp_path / "report.pdf").write_text("old")
    return tmp_path / "report.pdf"


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_a_failed_write_names_its_cause_and_leaves_the_old_file(target, code, cause):
    with pytest.raises(Refusal, match=f"report.pdf.*{cause}"), replacing(target) as draft:
        draft.write_text("half")
        raise OSError(code, os.strerror(code))
    assert [file.read_text() for file in target.parent.iterdir()] == ["old"]


def test_a_file_held_by_another_program_is_left_whole(target, monkeypatch):
    def held(*paths):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "replace", held)
    with pytest.raises(Refusal, match="open in another program"), replacing(target) as draft:
        draft.write_text("new")
    assert [file.read_text() for file in target.parent.iterdir()] == ["old"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Refusal, match="folder does not exist"), replacing(tmp_path / "gone" / "a.pdf"):
        pass


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_device_or_pipe_is_never_replaced_by_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(Refusal, match="a device or a pipe"), replacing(pipe):
        pass
    assert pipe.is_fifo()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_a_replaced_file_keeps_its_permissions(target):
    target.chmod(0o640)
    with replacing(target) as draft:
        draft.write_text("new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)
