from tests.browser.actions import KEY, holding
from tests.browser.journey import journey


async def test_a_new_user_gets_from_signing_in_to_their_own_key(page, serve, model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_FREE_RUNS", "3")

    await journey(page, serve().url, seconds=30, slowed=lambda: holding(model))

    assert len(model.called("Outline")) == 1
    assert model.calls[0].key != KEY
    assert model.calls[-1].key == KEY
