"""The client as a rig gets it: from its own wheel, with nothing of the service."""

import shutil
import venv
import zipfile
from importlib.metadata import distribution

from packaging.requirements import Requirement

from tests.client.test_documents import blocks
from tests.operation.test_installation import ROOT, copy_of_checkout, run, wheel


def link_with_requirements(name, site):
    """What pip would fetch, borrowed from this environment."""
    library = distribution(name)
    for top in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
        if not (site / top).exists():
            (site / top).symlink_to(library.locate_file(top))
    for needed in map(Requirement, library.requires or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            link_with_requirements(needed.name, site)


def test_it_installs_alone_and_runs_its_readme(tmp_path, server, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("ASKTELL_URL", server.url)
    source, python = (
        shutil.copytree(ROOT / "client", tmp_path / "source"),
        tmp_path / "env/bin/python",
    )
    venv.create(tmp_path / "env", symlinks=True)
    site = next(tmp_path.glob("env/lib/*/site-packages"))
    for name in ("httpx", "tqdm", "pip"):
        link_with_requirements(name, site)
    run(python, "-m", "pip", "install", "--no-index", wheel(source), cwd=tmp_path)
    shutil.rmtree(source)
    assert (site / "asktell/py.typed").exists()

    (campaign,) = blocks("client/README.md", "python")
    assert len([line for line in campaign.splitlines() if line]) <= 10
    alone = "from importlib.util import find_spec; print(find_spec('app'), find_spec('numpy'))"
    output = run(python, "-c", campaign + alone, cwd=tmp_path)
    assert "status='completed'" in output
    assert output.endswith("None None\n")


def test_it_comes_and_goes_beside_the_service_without_harming_it(tmp_path, server):
    source, python = copy_of_checkout(tmp_path / "source"), tmp_path / "env/bin/python"
    venv.create(tmp_path / "env", symlinks=True)
    site = next(tmp_path.glob("env/lib/*/site-packages"))
    for name in ("httpx", "tqdm", "typer", "pip"):
        link_with_requirements(name, site)
    service, client = wheel(source), wheel(source / "client")
    with zipfile.ZipFile(service) as first, zipfile.ZipFile(client) as second:
        assert not set(first.namelist()) & set(second.namelist())
    listing = tmp_path / "env/bin/asktell", "list", "--url", server.url

    run(python, "-m", "pip", "install", "--no-deps", "--no-compile", service, client, cwd=tmp_path)
    (site / "asktell/__init__.py").write_text("raise SystemExit('another version of the client')")
    assert "stud" in run(*listing, cwd=tmp_path)
    run(python, "-m", "pip", "uninstall", "--yes", "asktell-client", cwd=tmp_path)
    assert "stud" in run(*listing, cwd=tmp_path)
    run(python, "-c", "import asktell; asktell.Client", cwd=tmp_path)
