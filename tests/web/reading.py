"""Reads the server's pages."""

from bs4 import BeautifulSoup


def page(client, address, status=200):
    reply = client.get(address)
    assert reply.status_code == status, reply.text
    return BeautifulSoup(reply.text, "html.parser")


def texts(soup, selector):
    return [" ".join(each.get_text().split()) for each in soup.select(selector)]


def listed(client, address):
    """The numbers of the matches on a page of the history, and on all the pages after it."""
    numbers = []
    while address:
        soup = page(client, address)
        numbers += [int(text.split()[-1]) for text in texts(soup, "#history td:first-child")]
        address = (soup.select_one("[rel=next]") or {}).get("href")
    return numbers
