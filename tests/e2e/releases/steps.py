"""The steps that `record` takes on a release, and that test_upgrade.py takes again today.

A step is a JSON object of one of three kinds:

- `method` and `path`, with any of `json`, `form`, `headers` and `key` (a key's name): a request.
- `cli`, with any `input`: a command that prints JSON. {database} and {socket} are the site's.
- `sql`: statements that set up another shortener's tables. Their answer is null.

With `only`, the answer keeps just those members of the body; the others differ from run to run.
"""

import json
from typing import Any

from harness.site import Site

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0"


def take_step(site: Site, keys: dict[str, str], step: dict[str, Any]) -> dict[str, Any] | None:
    """Returns what a program may rely on in the answer, which leaves out pages and wording."""
    if "sql" in step:
        for statement in step["sql"]:
            site.sql(statement)
        return None

    if "cli" in step:
        words = [word.format(database=site.database, socket=site.mariadb_socket)
                 for word in step["cli"]]
        done = site.cli(*words, input=step.get("input", ""))
        answer = {"body": json.loads(done.stdout)}
    else:
        reply = site.request(step["method"], step["path"], step.get("json"),
                             body=step["form"].encode() if "form" in step else None,
                             key=keys[step["key"]] if "key" in step else None,
                             headers={"User-Agent": FIREFOX, **step.get("headers", {})})
        answer = {"status": reply.status, "location": reply.location}
        media_type = reply.headers.get_content_type()
        if media_type == "application/problem+json":
            return answer | {"code": reply.json["code"]}
        if media_type == "application/json":
            answer["body"] = reply.json

    if "only" in step and "body" in answer:
        answer["body"] = {name: value for name, value in answer["body"].items()
                          if name in step["only"]}
    return answer
