import numpy as np

LOANS = """Loans, simulated

age;<b>income</b> $x$;home;repaid
34;41.200,50;rents;sí
51;78.000,00;owns;sí
23;30.500,00;rents;no
45;23.950,00;owns;no
29;56.300,75;rents;sí
"""


def test_an_uploaded_file_opens_in_a_lab_that_follows_the_menus(notebook, tmp_path):
    page = notebook.page
    (tmp_path / "loans.csv").write_bytes(LOANS.encode("cp1252"))
    (tmp_path / "typo.csv").write_bytes(b"u,v,y\n1,2,a\n3,4O,b\n5,6,a\n")

    def upload(name):
        with page.expect_file_chooser() as chooser:
            page.locator(".widget-upload").click()
        chooser.value.set_files(tmp_path / name)

    notebook.run(0, "mine = ml.OwnDataLab()\nmine")
    upload("loans.csv")
    lab = notebook.lab()
    assert lab.root.locator("[data-point]").count() == 5
    assert "<b>income</b> $x$, standardised" in lab.root.text_content()
    assert "'<b>income</b> $x$'" in page.locator(".widget-html table").inner_text()
    assert notebook.python("mine.data.y") == ["sí", "sí", "no", "no", "sí"]
    assert notebook.python("mine.data.X[0]") == [34, 41200.5]

    page.get_by_label("Up", exact=True).select_option("home")
    page.locator(".marginlab", has_text="home = rents").wait_for()
    lab = notebook.lab()
    before = lab.number("primal")
    lab.drag(lab.point(0), 40, 30)
    assert lab.number("primal") != before
    assert np.isclose(lab.number("primal"), notebook.python("mine.lab.fit.primal"), rtol=1e-4)

    upload("typo.csv")
    page.get_by_role("alert").filter(has_text="Row 3, column 'v' is '4O'").wait_for()
    assert page.locator(".marginlab").count() == 0


def test_a_path_opens_in_a_lab_and_the_still_is_hidden(notebook):
    (notebook.path.parent / "own loans.csv").write_bytes(LOANS.encode())
    notebook.show('mine = ml.OwnDataLab("own loans.csv")\nmine')
    notebook.page.locator(".jp-OutputArea img").wait_for(state="hidden")
    assert notebook.page.locator(".jp-OutputArea img").count() == 1

    notebook.page.get_by_label("or path").fill("missing.csv")
    notebook.page.keyboard.press("Enter")
    notebook.page.get_by_role("alert").filter(has_text="missing.csv").wait_for()
    assert notebook.python("mine.lab") is None
