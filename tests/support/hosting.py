"""The server on a real socket, but in the test's own process, which saves seconds of imports."""

import asyncio
from contextlib import asynccontextmanager

from planlearn.server.serve import serve


@asynccontextmanager
async def hosting(app, port=0):
    """Gives its address."""
    ready = asyncio.get_running_loop().create_future()
    task = asyncio.create_task(serve(app, "127.0.0.1", port, ready.set_result))
    try:
        await asyncio.wait([ready, task], return_when=asyncio.FIRST_COMPLETED)
        yield ready.result() if ready.done() else task.result()
    finally:
        task.cancel()
        await asyncio.wait([task])
