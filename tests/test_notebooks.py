"""The chapters as they are saved. `python tools/refresh.py` mends most failures here."""

import re
import sys
from copy import deepcopy

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell, new_notebook
from publish import SOURCE
from refresh import CHAPTERS, WIDGET_VIEW, clean, refresh

from marginlab.cli import FIRST_CHAPTER


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.fixture(params=sorted(CHAPTERS.glob("*.ipynb")), ids=lambda path: path.stem)
def chapter(request):
    return read(request.param)


def test_the_folder_holds_chapters_numbered_from_zero_and_nothing_else():
    names = sorted(path.name for path in CHAPTERS.glob("[!.]*"))
    assert names[0] == FIRST_CHAPTER
    for number, name in enumerate(names):
        assert re.fullmatch(rf"{number:02}_\w+\.ipynb", name)


def test_it_was_saved_from_one_clean_run(chapter):
    nbformat.validate(chapter)
    cells = code_cells(chapter)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
    cleaned = deepcopy(chapter)
    clean(cleaned)
    assert cleaned == chapter


def test_no_cell_is_hidden_from_nbval(chapter):
    for cell in code_cells(chapter):
        marks = cell.source + " ".join(cell.metadata.get("tags", []))
        assert not re.search(r"nbval|pytest_validate|raises-exception", marks, re.IGNORECASE)


def test_it_begins_with_a_title_and_the_shared_silent_set_up_cell(chapter):
    assert chapter.cells[0].cell_type == "markdown"
    assert chapter.cells[0].source.startswith("# ")
    set_up = code_cells(chapter)[0]
    assert set_up.source == code_cells(read(CHAPTERS / FIRST_CHAPTER))[0].source
    assert set_up.outputs == []


def test_it_shows_pictures_and_each_has_alt_text(chapter):
    alt_texts = [
        (cell.source, output.metadata.get(kind, {}).get("alt") or output.metadata.get("alt", ""))
        for cell in code_cells(chapter)
        for output in cell.outputs
        for kind in output.get("data", {})
        if kind.startswith("image/")
    ]
    assert alt_texts
    assert [source for source, alt in alt_texts if not alt.strip()] == []
    for cell in chapter.cells:
        assert not re.search(r'!\[\s*\]\(|<img(?![^>]*\balt="[^"])', cell.source)


def test_the_set_up_cell_asks_for_the_archive_where_it_has_nothing_to_install(
    tmp_path, monkeypatch
):
    source = code_cells(read(CHAPTERS / FIRST_CHAPTER))[0].source
    unpublished = SOURCE.sub('SOURCE = "./marginlab.zip"', source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "marginlab", None)
    with pytest.raises(ImportError, match=r"Upload .*marginlab\.zip"):
        exec(TransformerManager().transform_cell(unpublished), {})


def saved(folder, source):
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), folder / "draft.ipynb")
    return folder / "draft.ipynb"


def test_refreshing_keeps_the_picture_inside_a_widget_and_drops_the_widget(tmp_path):
    path = saved(
        tmp_path,
        "import ipywidgets, matplotlib.pyplot as plt\n"
        "ipywidgets.interact(lambda a: (plt.plot([0, a]), plt.show())[1], a=1);",
    )
    assert refresh(path) == ""
    kinds = {kind for output in read(path).cells[0].outputs for kind in output.data}
    assert kinds == {"image/png", "text/plain"}
    assert WIDGET_VIEW not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("source", ["raise KeyError('oh')", "import warnings; warnings.warn('oh')"])
def test_a_chapter_that_fails_or_warns_is_not_saved(tmp_path, source):
    path = saved(tmp_path, source)
    before = path.read_bytes()
    assert "oh" in refresh(path)
    assert path.read_bytes() == before
