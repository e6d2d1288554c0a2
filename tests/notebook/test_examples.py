"""The tour and the manual's examples run, and `import qball` stays free and typed."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import qball

ROOT = Path(__file__).parents[2]


def test_the_tour_runs_in_jupyter_and_its_courts_draw_themselves(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))  # not a kernel of the user's own
    tour = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in tour.cells)
    NotebookClient(tour, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in tour.cells for output in cell.get("outputs", [])]
    figures = [
        each for output in outputs if (each := output.get("data", {}).get("application/vnd.plotly.v1+json"))
    ]
    assert [bool(figure.get("frames")) for figure in figures] == [True, *[False] * 5]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "notebook.md").read_text("utf-8"), re.S
    ):
        exec(example, names)
    assert qball.open_scene("edited.json").scene == names["edited"].scene


def test_editors_see_the_names_that_there_are():
    imports = [
        node
        for node in ast.walk(ast.parse(Path(qball.__file__).read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
    ]
    typed = {alias.name: node.module for node in imports for alias in node.names if alias.asname}
    assert typed == {name: getattr(qball, name).__module__ for name in qball.__all__}


def test_importing_it_loads_nothing_else():
    code = "import sys, qball; print([name for name in sys.modules if name.startswith(('qball.', 'numpy'))])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"
