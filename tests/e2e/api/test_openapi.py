"""The OpenAPI document: true to the route table, and able to tell a wrong reply."""

import json
import re
from collections import defaultdict
from email.message import Message
from typing import Any

import jsonschema
import pytest

import contract
from harness.cli import runnel
from harness.client import Client, Reply
from harness.lab import Lab
from harness.site import Site
from managing import URLS

OPERATIONS = [(method.upper(), path, operation) for path, item in contract.DOCUMENT["paths"].items()
              for method, operation in item.items()]


def test_it_lists_exactly_the_routes_and_their_access() -> None:
    table = {tuple(line.split()) for line in runnel("routes").stdout.splitlines()}
    described = {(method, re.sub(r"{(code|file)}$", "*", path), operation["x-access"])
                 for method, path, operation in OPERATIONS}
    assert described == table


def test_it_is_well_formed() -> None:
    for reference in re.findall(r'"\$ref": "([^"]+)"', json.dumps(contract.DOCUMENT)):
        assert contract.resolve({"$ref": reference})
    for schema in contract.DOCUMENT["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    for _, path, operation in OPERATIONS:
        parameters = map(contract.resolve, operation.get("parameters", []))
        in_path = [parameter["name"] for parameter in parameters if parameter["in"] == "path"]
        assert in_path == re.findall(r"{(\w+)}", path)
        for media in operation.get("requestBody", {}).get("content", {}).values():
            if "example" in media:
                jsonschema.validate(media["example"], contract.DOCUMENT | media["schema"])
    assert len({operation["operationId"] for *_, operation in OPERATIONS}) == len(OPERATIONS)


def test_it_is_served_with_the_address_of_the_api(lab: Lab) -> None:
    site = lab.launch(base_url="http://127.0.0.1:{port}/go")
    served = site.get("/api/v1/openapi.json").json
    assert served.pop("servers") == [{"url": f"{site.origin}/go"}]
    assert served == contract.DOCUMENT
    assert site.get("/api/v1/me", key=site.admin).json["baseUrl"] == f"{site.origin}/go"
    assert Client(site.port).get("/api/v1/openapi.json").status == 404


def test_every_parameter_that_it_names_is_known(stack: Site) -> None:
    link = stack.create()
    upload = stack.post("/api/v1/uploads", {"size": 1}, key=stack.admin).json
    stack.put(f"/api/v1/uploads/{upload['id']}/pieces/0", body=b"x", key=stack.admin)
    webhook = stack.post("/api/v1/webhooks", {"url": "http://localhost/", "disabled": True},
                         key=stack.admin).json
    for method, path, operation in OPERATIONS:
        subject = upload if "/uploads/" in path else webhook if "/webhooks/" in path else link
        for parameter in map(contract.resolve, operation.get("parameters", [])):
            if method == "GET" and parameter["in"] == "query" and path.startswith("/api/"):
                filled = path.format_map(defaultdict(lambda: "x", id=subject["id"]))
                value = link["shortUrl"] if parameter.get("required") else ""
                reply = stack.get(f"{filled}?{parameter['name']}={value}", key=stack.admin)
                assert reply.status == 200, reply


@pytest.mark.parametrize("status, change", [(202, {}), (201, {"surprise": 1}), (201, {"id": 7}),
                                            (201, {"state": "odd"}), (409, {})])
def test_a_reply_that_departs_from_it_fails(stack: Site, status: int,
                                            change: dict[str, Any]) -> None:
    headers = Message()
    headers["Content-Type"] = "application/json"
    body = json.dumps(stack.create() | change).encode()
    with pytest.raises(AssertionError, match="the document"):
        for observe in stack.observers:
            observe(Reply("POST", URLS, status, headers, body, 0))
