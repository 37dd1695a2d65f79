import shutil

import pytest
from reproduction import ROOT, run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The work tree as it stands, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("origin") / "marginlab"
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    run("git", *author, "commit", "--no-gpg-sign", "--message=Snapshot", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """A folder for environments, which are too large to leave behind."""
    folder = tmp_path_factory.mktemp("workspace")
    yield folder
    shutil.rmtree(folder)
