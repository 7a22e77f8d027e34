"""What only a real browser can lose: a key, a note, a label on a dropped line, a second click."""

from playwright.sync_api import expect

from dqi_core.workspace import collections, judgements
from dqi_core.workspace.datasets import dataset_names
from gestures import choose, fill, press, settle


def card_of(page, who):
    page.goto("/annotate?data=shopping")
    fill(page, "Your name", who)
    expect(card := page.locator(".card")).to_have_attribute("aria-busy", "false")
    return card


def test_a_note_is_saved_by_itself_and_keys_work_after_choosing_a_queue(page):
    card = card_of(page, "Noter")
    first = card.get_attribute("data-pair")
    page.get_by_role("textbox", name="Note").fill("ask Ann")
    expect(page.get_by_text("Saved the note.")).to_be_visible()
    page.reload()
    expect(page.get_by_role("textbox", name="Note")).to_have_value("ask Ann")

    choose(page, "Queue", "Random")
    expect(card).not_to_have_attribute("data-pair", first)
    second = card.get_attribute("data-pair")
    page.keyboard.press("d")
    expect(page.get_by_text("Saved: duplicate.")).to_be_visible()
    assert judgements.judgement_of("shopping", "Noter", second).verdict == "duplicate"


def test_a_label_that_never_reached_the_server_is_sent_again(page):
    line = {"up": True}

    def connect(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: line["up"] and server.send(message))

    page.route_web_socket("**/_stcore/stream", connect)
    card = card_of(page, "Offline")
    pair = card.get_attribute("data-pair")
    line["up"] = False
    page.keyboard.press("n")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    line["up"] = True
    page.reload()  # a new session, as after a restart of the server
    expect(page.get_by_text("Saved: not duplicate.")).to_be_visible()
    assert judgements.judgement_of("shopping", "Offline", pair).verdict == "not duplicate"


def test_a_label_that_waits_through_a_restart_arrives_without_a_reload(page, server):
    card = card_of(page, "Patient")
    pair = card.get_attribute("data-pair")
    settle(page)
    server.kill()
    try:
        page.keyboard.press("n")
        expect(page.get_by_text("Not saved yet")).to_be_visible()
    finally:
        server.start()
    expect(page.get_by_text("Saved: not duplicate.")).to_be_visible()
    assert judgements.judgements("shopping", who="Patient")["pair_id"].tolist() == [pair]


def test_a_second_click_removes_nothing_more(page, dqi, tmp_path):
    (tmp_path / "one.csv").write_text("question1,question2\nWhy?,How?\n")
    for name in ("0a", "0b"):
        dqi("import", tmp_path / "one.csv", "--name", name)
    page.goto("/data")
    settle(page)
    press(page, "Remove")
    press(page, "Remove it")
    expect(page.get_by_text("Removed the data set 0a.")).to_be_visible()
    expect(page.get_by_role("button", name="Remove it")).to_have_count(0)
    assert dataset_names()[1] == "0b"

    collections.collect("clicked", [(f"Why {n}?", "Why not?", 0) for n in range(3)])
    page.goto("/collections?collection=clicked")
    expect(page.get_by_text("3. Why 2?")).to_be_visible()
    settle(page)
    press(page, "delete")
    expect(page.get_by_text("1. Why 1?")).to_be_visible()
    settle(page)
    for event in (page.mouse.down, page.mouse.up):
        event(click_count=2)
    press(page, "Undo")
    expect(page.get_by_text("3. Why 2?")).to_be_visible()
