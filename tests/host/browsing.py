"""Read a page's text and forms, and send a form as a browser without scripts would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    action: str
    fields: dict = field(default_factory=dict)
    """What it would send as it stands: a list of values by name."""


class Page(HTMLParser):
    def __init__(self, client, response):
        super().__init__()
        self.client, self.response, self.forms, self.links = client, response, [], []
        self._words, self._textarea = [], None
        self.feed(response.text)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.forms.append(Form(given["action"]))
        elif tag == "a":
            self.links.append(given["href"])
        elif tag == "textarea":
            self._textarea = given["name"]
        elif tag == "input" and (
            given.get("type") not in ("checkbox", "radio") or "checked" in given
        ):
            self.forms[-1].fields.setdefault(given["name"], []).append(given.get("value", ""))

    def handle_endtag(self, tag):
        self._textarea = None

    def handle_data(self, data):
        self._words.append(data)
        if self._textarea:
            self.forms[-1].fields[self._textarea] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def form(self, name):
        return next((form for form in self.forms if form.action.endswith(f"/{name}")), None)

    def send(self, name, headers=None, **changed):
        form = self.form(name)
        assert form, self.text
        sent = self.client.post(form.action, data=form.fields | changed, headers=headers)
        return Page(self.client, sent)


def visit(client, path):
    return Page(client, client.get(path))
