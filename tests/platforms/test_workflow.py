from reproduction import micromamba_create, run


def test_the_github_workflow_is_clean_under_actionlint(repository, workspace):
    programs = micromamba_create(workspace / "env", "actionlint")
    assert run(programs / "actionlint", cwd=repository) == ""
