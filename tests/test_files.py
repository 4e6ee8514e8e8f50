import errno
import os
import stat

import pytest

from sectcs.files import atomic, write_text


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    target = tmp_path / "private.csv"
    write_text(target, "old")
    target.chmod(mode)
    with atomic(target) as scratch:
        scratch.write_text("new")
        assert stat.S_IMODE(scratch.stat().st_mode) | mode == mode
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", mode)


@pytest.mark.parametrize("named", [True, False])
def test_an_error_names_the_target_and_leaves_nothing(tmp_path, named):
    with (
        pytest.raises(OSError, match="Disk full: '.*out.csv'$"),
        atomic(tmp_path / "out.csv") as part,
    ):
        part.write_text("half")
        raise OSError(errno.ENOSPC, "Disk full", *([str(part)] if named else []))
    assert not list(tmp_path.iterdir())
