"""Joins a race and plays it: python examples/bot.py localhost:8765 CODE"""

import asyncio
import sys

from samedeal_client import connect


async def main(server: str, code: str) -> None:
    async with connect(server, "Example", bot=True) as client:
        await client.join(code)
        await client.ready()
        async for board in client.turns():
            useful = [move for move in board.legal if move.endswith("-f") or move[0] != "t"]
            if useful:
                client.move(min(useful, key=lambda move: not move.endswith("-f")))
            else:
                await client.stop()
        for row in (await client.result()).standings:
            print(row.place, row.name, row.score)


asyncio.run(main(*sys.argv[1:]))
