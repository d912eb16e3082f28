"""Getting a connection: after an outage, behind a proxy that is set up wrongly, and to a closed server."""

import asyncio
import contextlib
import re

import pytest
from playwright.async_api import expect

from samedeal_client import connect
from samedeal_client.address import Address
from tests.support.serving import LiveServer, eventually
from tests.web.visitors import button, see

pytestmark = pytest.mark.asyncio(loop_scope="session")


@contextlib.asynccontextmanager
async def proxy_without_host(server):
    """Names the upstream server in `Host`, as nginx does unless it is told otherwise."""

    async def pump(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while data := await reader.read(65_536):
                writer.write(re.sub(rb"\r\nHost: [^\r]+", b"\r\nHost: upstream", data))

    async def carry(reader, writer):
        server_reader, server_writer = await asyncio.open_connection(server.host, server.port)
        await asyncio.gather(pump(reader, server_writer), pump(server_reader, writer))

    with contextlib.closing(await asyncio.start_server(carry, "127.0.0.1", 0)) as listener:
        yield Address("127.0.0.1", listener.sockets[0].getsockname()[1])


async def test_no_socket_is_tried_during_an_outage_so_that_firefox_adds_no_delay(visitors, tmp_path):
    sockets, probes = [], []
    live = LiveServer(tmp_path)
    async with live:
        page = await visitors.open("/you", "South", via=Address("127.0.0.1", live.port))
        await expect(page.locator("#you")).to_have_text("South")
        await see(page, "Preferences")  # The page's own modules load after the header.
        page.on("websocket", lambda socket: sockets.append(socket))
        page.on("requestfailed", lambda request: probes.append(request))
    await eventually(lambda: len(probes) >= 2)
    await see(page, "The server is stopping")
    assert sockets == []
    async with live:
        await expect(page.locator("#banner")).to_be_empty()
        assert len(sockets) == 1


async def test_a_proxy_that_drops_the_host_header_is_named(visitors, server):
    async with proxy_without_host(server) as proxy:
        page = await visitors.open("/", via=proxy)
        await see(page, "must pass on websockets and the Host header")
        await page.close()


async def test_under_a_sub_path_the_page_says_why_it_does_not_load(visitors, server):
    async def serve_only_the_sub_path(route):
        if route.request.url.endswith("/games/"):
            await route.fulfill(response=await route.fetch(url=f"http://{server}/"))
        else:
            await route.fulfill(status=404)

    page = await visitors.open(None)
    await page.route("**/*", serve_only_the_sub_path)
    await page.goto("/games/")
    await see(page, "must be served at the root of its address")
    await page.close()
    visitors.errors.clear()  # The browser reports each missing file.


async def test_a_second_device_enters_a_closed_server_with_a_code_alone(visitors, tmp_path):
    async with LiveServer(tmp_path, key="sesame") as live, connect(live.address, name="North", key="sesame") as north:
        page = await visitors.open("/", via=Address("127.0.0.1", live.port))
        await page.get_by_label("Server key").fill("sesame")
        await page.get_by_label("Your name").fill("   ")
        await button(page, "Enter").click()
        await see(page, "Give a name, or a code")
        await page.get_by_label("One-time or recovery code").fill("CFHKL-MQRWX")
        await button(page, "Enter").click()
        await see(page, "That code is wrong")
        await page.get_by_label("One-time or recovery code").fill((await north.claim()).code)
        await button(page, "Enter").click()
        await expect(page.locator("#you")).to_have_text("North")
