"""The view of the plain graph that Browser opens on."""

from contextlib import suppress
from itertools import cycle

from quoth.browser.queries import SavedQuery, filled
from quoth.ledger import Repository, writer_of
from quoth.model.errors import NotFound, QuothError
from quoth.store import apoc
from quoth.views import View, drop_view, layout, list_views, sync_view
from quoth.views.home import Home
from quoth.views.moving import Progress
from quoth.views.named import establish, find_definition, new_definition

_NODE = {"caption": "{name}", "diameter": "70px", "text-color-internal": "#FFFFFF"}
_UNLABELLED = "#2F6FB5"
_COLOURS = ("#B4531A", "#0E7C86", "#A23B72", "#5B7F1E", "#6A4FB3", "#8A6D1B", "#3E4C59")


class Shown:
    """A named view beside the ledger: one that the user has, or one that lasts until `close`.

    It is pinned to the commit `as_of`, or with none `refresh` keeps it at the head.
    """

    def __init__(
        self, repo: Repository, name: str, as_of: int | None, progress: Progress | None
    ) -> None:
        self._repo, self._name = repo, name
        # A process that was killed may have left one.
        self.close()
        wanted = (as_of, ("fact",), None, False)
        for view in list_views(repo):
            suits = (view.as_of, view.kinds, view.valid_at, view.elsewhere) == wanted
            # Another page's own view will go when that page does.
            if suits and not view.name.startswith(name.rstrip("0123456789")):
                self._view: View = sync_view(repo, view.name, progress=progress)
                break
        else:
            # Bare labels could mix with other data on a server that is not quoth's own.
            prefixed = not apoc.is_managed(writer_of(repo).database)
            own = new_definition(repo, name).model_copy(
                update={"as_of": as_of, "prefixed": prefixed}
            )
            self._view = establish(repo, own, None, progress)
        self._seen = repo.now().commit if as_of else self._view.commit

    def query(self) -> SavedQuery:
        """The query that draws it."""
        query = filled("browser/plain_graph", {}, plain=True)
        cypher = query.cypher.replace(layout.PLAIN, self._view.label or layout.PLAIN)
        return query.model_copy(update={"cypher": cypher})

    def style(self) -> dict[str, dict[str, str]]:
        """Browser's rules for its nodes: their names as captions, and a colour for each label."""
        home = Home(writer_of(self._repo).database, self._repo.graph)
        found = find_definition(self._repo, self._view.name)
        manifests = (manifest for manifest in home.manifests() if manifest.name == found.name)
        labels = sorted(label for manifest in manifests for label in home.names(manifest).labels)
        colours = {
            layout.PLAIN: _UNLABELLED,
            **dict(zip(map(found.stored, labels), cycle(_COLOURS))),
        }
        return {
            "node." + label.replace(".", r"\."): {**_NODE, "color": colour, "border-color": colour}
            for label, colour in colours.items()
        }

    def refresh(self) -> None:
        """Sync it after a commit, or when a period begins or ends. A failure waits for the next."""
        with suppress(QuothError):
            if (head := self._repo.now().commit) != self._seen or self._view.expired:
                self._seen, self._view = head, self._view.model_copy(update={"expires": None})
                self._view = sync_view(self._repo, self._view.name)

    def close(self) -> None:
        with suppress(NotFound):
            drop_view(self._repo, self._name)
