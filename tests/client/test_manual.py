"""The recipes run as they stand."""

from tests.client.test_documents import blocks


def test_the_recipes(server, client, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKTELL_URL", server.url)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("docs/recipes.md", "python")), {})
    assert len(client.study("cheap").best()) > 1
    assert len((tmp_path / "trials.csv").read_text().splitlines()) == 1 + 10
