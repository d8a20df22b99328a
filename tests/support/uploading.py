"""Uploads, as the dashboard sends them."""


async def upload(client, files, user="default", **fields):
    """`files` has each one's name and its text or bytes. Gives the server's reply."""
    parts = [("files", file) for file in files.items()]
    reply = await client.post(
        "/api/v1/sources", files=parts, data=fields, headers={"X-Planlearn-User": user}
    )
    return reply.raise_for_status().json()
