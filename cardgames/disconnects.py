"""A request that has arrived whole is carried out whole, even if its sender has gone."""

import asyncio
from typing import Any


class FinishRequests:
    """Django cancels a request on a disconnect. The view's thread runs on, and only the middleware's part is lost."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        arrived, answered = False, asyncio.Event()

        async def receive_in_turn() -> Any:
            nonlocal arrived
            if arrived:
                # From then on Django may hear of it, so that a download which nobody reads is stopped.
                await answered.wait()
            message = await receive()
            arrived = not message.get("more_body")
            return message

        async def send_and_note(message: Any) -> None:
            answered.set()
            await send(message)

        await self.application(scope, receive_in_turn, send_and_note)
