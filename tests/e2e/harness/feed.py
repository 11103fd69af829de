"""Following the feed of events."""

from typing import Any
from urllib.parse import urlencode

from .site import Site

EVENTS = "/api/v1/events"


class Reader:
    """Follows the feed from the moment at which it is made."""

    def __init__(self, site: Site, key: str = "", after: str = "now", **query: object) -> None:
        self.site, self.key, self.query = site, key or site.admin, query
        self.cursor, self.seen = after, []
        self.read()

    def read(self) -> list[dict[str, Any]]:
        while True:
            reply = self.site.get(f"{EVENTS}?{urlencode(self.query | {'after': self.cursor})}",
                                  key=self.key)
            assert reply.status == 200, reply
            self.seen += reply.json["items"]
            self.cursor = reply.json["next"]
            if not reply.json["more"]:
                return self.seen

    def of_links(self) -> list[tuple[str, str]]:
        return [(event["type"].removeprefix("link."), event["data"]["id"])
                for event in self.read() if event["type"].startswith("link.")]
