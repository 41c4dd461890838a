import asyncio

from hybridmarket.live.feed.clients import MAX_WAITING_BYTES, TRY_AGAIN, Client


def test_one_large_frame_is_not_falling_behind():
    async def check():
        client, large, unread = Client("study", "ada"), "m" * 2 * MAX_WAITING_BYTES, []

        def write(frame):
            unread.append(frame)
            return sum(map(len, unread[:-1]))

        client.send(large)
        client.connect(write)
        client.send("prices")
        assert not client.closed.done()
        assert unread == [large, "prices"]

        for frame in (large, "prices", "too late"):
            client.send(frame)
        assert client.closed.result() == TRY_AGAIN
        assert "too late" not in unread

    asyncio.run(check())
