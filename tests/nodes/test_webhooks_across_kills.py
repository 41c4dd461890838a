from contextlib import ExitStack

from tests.support.ports import free_port
from tests.support.receiver import Receiver
from tests.support.servers import ProcessServer, ThreadServer
from tests.support.studies import Study, item
from tests.support.waiting import wait_for


def test_a_call_cut_short_by_a_kill_is_made_again_by_whoever_serves_next(any_settings):
    settings = any_settings.model_copy(update={"outbound_hosts": "127.0.0.1", "job_workers": 0})
    with Receiver() as receiver:
        receiver.answer = receiver.hang
        with ProcessServer(settings) as doomed:
            study = Study(doomed, [item(number, features={}) for number in range(20)], duration_seconds=3600)
            receiver.subscribe(doomed.admin, study.id)
            study.open().invite()[0].forecast(study.markets[0], 0.9)
            study.post("/close")
            (cut_short,) = wait_for(lambda: list(receiver.calls))
            doomed.kill()

        receiver.answer = lambda call: 200
        with ExitStack() as stack:
            ports = [free_port() for _ in range(2 if settings.database_url else 1)]
            nodes = [stack.enter_context(ThreadServer(settings.model_copy(update={"port": port}))) for port in ports]
            events = sorted(receiver.wait_for(40), key=lambda event: event["data"]["seq"])
            feed = Study.existing(nodes[-1], study.id).get("/events")
    assert [event["data"] for event in events] == [event["data"] for event in feed]
    assert events[20]["data"]["forecast"] > 0.5
    assert receiver.attempts(cut_short) == 2 and len(receiver.calls) == 41
