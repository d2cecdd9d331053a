"""Reading a page as a visitor does: its text, its links and its forms."""

import html
import io
import re
import zipfile
from html.parser import HTMLParser


def text_of(response):
    markup = re.sub(r"</?span[^>]*>", "", response.content.decode())
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def element_text(response, element_id):
    return html.unescape(re.search(f'id="{element_id}">([^<]*)<', response.text)[1])


def user_of(client):
    """Whom the site takes this visitor for."""
    return client.get("/bots/").wsgi_request.user.get_username()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def filled_in(response):
    """What a browser would send for the page's fields, left as they are."""
    fields = _Fields()
    fields.feed(response.text)
    return fields.values


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select, self.textarea = {}, None, None

    def handle_starttag(self, tag, attrs):
        found = dict(attrs)
        name = found.get("name")
        if tag == "input" and name:
            if found.get("type") not in ("checkbox", "radio"):
                self.values[name] = found.get("value", "")
            elif "checked" in found:
                self.values.setdefault(name, []).append(found.get("value", "on"))
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in found or self.select not in self.values):
            self.values[self.select] = found["value"]
        elif tag == "textarea":
            self.textarea = name

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea], self.textarea = data.removeprefix("\n"), None
