"""What client generators need of the OpenAPI document. `generated.py` runs the real ones."""

from tests.support.lab import ok


def _schemas_in(node):
    if isinstance(node, dict):
        yield node
    for part in node.values() if isinstance(node, dict) else node if type(node) is list else ():
        yield from _schemas_in(part)


def test_defaults_are_told_in_words(http):
    schemas = ok(http.get("/openapi.json"))["components"]["schemas"]
    assert [s for s in _schemas_in(schemas) if "default" in s and "const" not in s] == []
    assert schemas["SuggestRequest"]["properties"]["count"]["description"].endswith("default `1`.")
    assert '{"type": "bayes"}' in schemas["NewStudy"]["properties"]["algorithm"]["description"]


def test_each_body_has_one_type_that_generators_can_send(http):
    for methods in ok(http.get("/openapi.json"))["paths"].values():
        for route in methods.values():
            content = route.get("requestBody", {}).get("content", {})
            assert [*content] in ([], ["application/json"], ["application/octet-stream"]), route
            assert not any("anyOf" in body["schema"] for body in content.values()), route
