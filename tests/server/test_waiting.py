from tests.support.plans import OFFICE


async def reply(client, run, **body):
    return await client.post(f"/api/v1/runs/{run['id']}/reply", json=body)


async def test_a_reply_that_is_sent_twice_does_not_approve_the_next_request(client, home):
    task = f"{OFFICE.format('Northwind')} Save it to office.md"
    run = await client.ask(task, review=True, openai_api_key="sk-own")
    assert (run["status"], run["waiting_for"]["kind"]) == ("waiting", "plan")
    approval = {"to": 1, "decision": "approve", "openai_api_key": "sk-own"}
    assert "own key" in (await reply(client, run, to=1, decision="approve")).json()["detail"]
    other = {"X-Planlearn-User": "other"}
    path = f"/api/v1/runs/{run['id']}/reply"
    assert (await client.post(path, json=approval, headers=other)).status_code == 404

    assert (await reply(client, run, **approval)).status_code == 202
    assert (await client.finished(run["id"]))["waiting_for"]["tool"] == "write_file"
    assert (await reply(client, run, **approval)).status_code == 409
    assert not (home / "output").exists()

    await reply(client, run, **approval | {"to": 2})
    ended = await client.finished(run["id"])
    assert (ended["short_answer"], "sk-own" in str(ended)) == ("Lisbon", False)
    assert "Lisbon" in (home / "output/office.md").read_text(encoding="utf-8")


async def test_the_demos_chat_says_when_a_run_waits_and_takes_an_answer(client):
    async def say(message, *history):
        turns = [{"role": "user", "content": said} for said in history]
        body = {"user_id": "default", "message": message, "conversation_history": turns}
        return (await client.post("/api/chat", json=body)).text

    task = "What is the annual fee for that supplier?"
    assert (await say(task)).endswith("“that supplier”? The run is waiting for your answer.")
    assert "€84,000" in await say("Northwind", task)
    saving = await say("What is the annual fee for Northwind? Save it to fee.md")
    assert all(said in saving for said in ("is waiting for you", 'name: "fee.md"', "/reply"))
    assert "memori_store" not in saving
