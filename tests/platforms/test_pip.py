"""Installed with pip and used outside the checkout; and the README's command in a fresh clone."""

import sys

import pytest
from reproduction import CHAPTERS, check_a_lab_can_be_dragged, run, served


def contents(folder):
    paths = (path for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, repository, workspace):
    run(sys.executable, "-m", "venv", workspace / request.param)
    programs = workspace / request.param / "bin"
    if request.param == "wheel":
        run(programs / "pip", "wheel", "--no-deps", f"--wheel-dir={workspace}", repository)
        requirements = [f"{next(workspace.glob('marginlab-*.whl'))}[book]"]
    else:
        requirements = [f"git+{repository.as_uri()}", "jupyterlab"]
    run(programs / "pip", "install", "--no-compile", *requirements, cwd=workspace)
    return programs


def check_it_opens_on_the_first_chapter(page):
    page.goto("/")
    page.locator(".jp-Notebook h1").first.wait_for()
    assert CHAPTERS[0] in page.locator(".jp-mod-current.lm-TabBar-tab").inner_text()


def test_the_package_holds_all_the_source_and_the_chapters(programs, repository):
    installed = contents(next(programs.parent.glob("lib/*/site-packages/marginlab")))
    chapters = {
        f"chapters/{name}": text for name, text in contents(repository / "notebooks").items()
    }
    assert installed == contents(repository / "lib" / "marginlab") | chapters


def test_the_command_opens_a_copy_of_the_book_in_which_labs_work(programs, repository, tmp_path):
    with served(programs / "marginlab", cwd=tmp_path) as page:
        assert contents(tmp_path / "marginlab-book") == contents(repository / "notebooks")
        check_it_opens_on_the_first_chapter(page)
        check_a_lab_can_be_dragged(page, tmp_path / "marginlab-book", "/lab/workspaces/drag/tree")


def test_one_command_opens_a_fresh_clone(repository, workspace):
    clone = workspace / "a fresh clone"
    run("git", "clone", repository, clone)
    with served(sys.executable, "book.py", cwd=clone) as page:
        check_it_opens_on_the_first_chapter(page)
        check_a_lab_can_be_dragged(page, clone, "/lab/workspaces/drag/tree")
