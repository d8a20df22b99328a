import gzip
import io
import threading

import pytest
from reportlab.pdfgen.canvas import Canvas

from planlearn import Agent
from tests.support.site import Reply, article


def pdf(text):
    canvas = Canvas(file := io.BytesIO())
    canvas.drawString(72, 700, text)
    canvas.save()
    return file.getvalue()


async def stored_text(user, query):
    (hit, *_) = await user.search(query, 1)
    return await user.library.text(hit.passage.version)


async def test_a_page_is_added_as_its_main_text_under_the_address_that_it_ended_at(site, user):
    site.pages["/old"] = Reply(status=301, headers={"Location": "/corvo"})
    assert (await user.add_pages([f"{site.url}/old"])).added == 1
    (source,) = await user.library.sources()
    assert (source.source, source.title) == (f"{site.url}/corvo", "Corvo")
    text = await stored_text(user, "annual fee")
    assert "€58,200" in text
    assert "cookies" not in text
    assert "rights reserved" not in text


async def test_adding_a_page_again_replaces_it_only_if_its_text_changed(site, user):
    link = [f"{site.url}/corvo"]
    await user.add_pages(link)
    site.pages["/corvo"] = site.pages["/corvo"].replace("<body>", "<body><!-- visit 2 -->")
    assert (await user.add_pages(link)).unchanged == 1
    site.pages["/corvo"] = article("Corvo", "The annual fee for Corvo is €60,000.")
    assert (await user.add_pages(link)).added == 1
    assert len(await user.library.sources()) == 1
    assert "€60,000" in await stored_text(user, "annual fee")


@pytest.mark.parametrize(
    ("body", "media_type", "said"),
    [
        (pdf("The toll is nine crowns."), "application/pdf", "nine crowns"),
        (pdf("The toll is nine crowns."), "application/octet-stream", "nine crowns"),
        ("The toll is nine crowns.", "text/plain", "nine crowns"),
        ("<nav>Menu</nav><p>The toll is nine crowns.</p>", "text/html", "nine crowns"),
        (article("Toll", "Пошлина: toll").encode("koi8-r"), "text/html; charset=koi8-r", "Пошлина"),
    ],
    ids=["pdf", "unlabelled pdf", "text", "short page", "charset in the header"],
)
async def test_the_kinds_of_page_are_read(site, user, body, media_type, said):
    site.pages["/"] = Reply(body, headers={"Content-Type": media_type})
    await user.add_pages([site.url])
    text = await stored_text(user, "toll")
    assert said in text
    assert "Menu" not in text


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(status=404), "answered 404"),
        (Reply("x", headers={"Content-Type": "image/png"}), "not HTML, PDF or text"),
        (Reply("<script>draw()</script>"), "needs JavaScript"),
        (Reply("x", headers={"Content-Length": "9000000"}), "limit of 5 MB"),
        (Reply(gzip.compress(b" " * 6 * 10**6), headers={"Content-Encoding": "gzip"}), "5 MB"),
        (Reply("plain", headers={"Content-Encoding": "gzip"}), "compression is damaged"),
        (Reply("%PDF-1.4 cut", headers={"Content-Type": "application/pdf"}), "PDF|damaged"),
    ],
)
def test_a_bad_page_is_named_and_costs_only_itself(site, reply, reason):
    site.pages["/bad"] = reply
    added = Agent().add(f"{site.url}/bad", f"{site.url}/corvo")
    assert (added.added, [skip.source for skip in added.skipped]) == (1, [f"{site.url}/bad"])
    assert any(words in added.skipped[0].reason for words in reason.split("|"))


def test_a_page_that_never_arrives_is_given_up(site, page_timeout):
    page_timeout(0.2)
    over = threading.Event()
    site.pages["/slow"] = lambda _: over.wait(30) and ""
    added = Agent().add(f"{site.url}/slow")
    over.set()
    assert added.skipped[0].reason == "it did not arrive in 0.2 seconds"


def test_robots_txt_is_read_once_and_holds_after_a_redirect(site):
    site.pages["/robots.txt"] = (
        "User-agent: *\nDisallow: /\n\nUser-agent: planlearn\nDisallow: /t*n$"
    )
    site.pages["/old"] = Reply(status=302, headers={"Location": "/tarn"})
    added = Agent().add(*(site.url + path for path in ("/corvo", "/tarn", "/old")))
    assert (added.added, ["robots.txt" in skip.reason for skip in added.skipped]) == (1, [True] * 2)
    assert (len(site.asked("/robots.txt")), site.asked("/tarn")) == (1, [])


def test_a_site_whose_robots_txt_fails_is_not_fetched(site):
    site.pages["/robots.txt"] = Reply(status=503)
    assert Agent().add(f"{site.url}/corvo").added == 0
    assert site.asked("/corvo") == []


def test_a_site_that_wants_a_contact_gets_the_one_that_is_set(site, monkeypatch):
    def wiki(request):
        has_contact = request.headers["User-Agent"].endswith(" (ann@example.org)")
        return article("Corvo", "A firm.") if has_contact else Reply(status=403)

    site.pages["/"] = wiki
    (skipped,) = Agent().add(site.url).skipped
    assert "web_contact" in skipped.reason
    monkeypatch.setenv("PLANLEARN_WEB_CONTACT", "ann@example.org")
    assert Agent().add(site.url).added == 1
