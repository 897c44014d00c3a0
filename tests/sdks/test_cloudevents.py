"""Events written and read by the unmodified cloudevents package, through the server at WEIRGATE_URL."""

import json
import os
import unittest
import uuid
from datetime import datetime, timezone

import httpx
from cloudevents.core.bindings import http
from cloudevents.core.formats.json import JSONFormat
from cloudevents.core.v1.event import CloudEvent

BATCH = "application/cloudevents-batch+json"
DATA = [
    ("application/json", {"total": 42, "name": "Zoë"}),
    ("text/plain", "100% é\n"),
    ("application/xml", "<a/>"),
    ("application/octet-stream", bytes(range(256))),
    (None, {"n": 1}),
    (None, "plain"),
    (None, None),
]

api = httpx.Client(
    base_url=os.environ["WEIRGATE_URL"] + "/api/v1",
    headers={"Authorization": "Bearer " + os.environ["WEIRGATE_TOKEN"]},
    trust_env=False,
    timeout=30,
)


def event_of(media, data):
    attributes = {
        "id": str(uuid.uuid4()),
        "source": "https://shop.example.org/a%20b",
        "type": "order.paid",
        "subject": 'Euro € "😀"',
        "time": datetime(2030, 1, 7, 9, 30, 0, 123456, timezone.utc),
        "tenant": "north",
    }
    return CloudEvent(attributes | ({"datacontenttype": media} if media else {}), data)


def publish(message):
    return api.post("/events", headers=message.headers, content=message.body).raise_for_status().json()["results"]


def fetch(position):
    answer = api.get(f"/events/{position}").raise_for_status()
    return http.from_http_event(http.HTTPMessage(dict(answer.headers), answer.content))


class CloudEvents(unittest.TestCase):
    def assert_same(self, read, sent, position):
        self.assertEqual(read.get_attributes(), sent.get_attributes() | {"position": str(position)})
        self.assertEqual(read.get_data(), sent.get_data())

    def test_an_event_comes_back_as_it_went_in_and_is_a_duplicate_in_the_other_mode(self):
        modes = [http.to_binary_event, http.to_structured_event]
        for mode, other in (modes, reversed(modes)):
            for media, data in DATA:
                with self.subTest(mode=mode.__name__, media=media, data=data):
                    event = event_of(media, data)
                    [first] = publish(mode(event))
                    self.assertFalse(first["duplicate"])
                    self.assert_same(fetch(first["position"]), event, first["position"])
                    self.assertEqual(publish(other(event)), [first | {"duplicate": True}])

    def test_a_batch_goes_in_and_comes_out_in_pages(self):
        events = [event_of(media, data) for media, data in DATA]
        body = b"[" + b",".join(map(JSONFormat().write, events)) + b"]"
        positions = [result["position"] for result in publish(http.HTTPMessage({"content-type": BATCH}, body))]
        read, cursor = [], {"from": positions[0]}
        while cursor:
            page = api.get("/events", params=cursor | {"limit": 4}, headers={"accept": BATCH})
            self.assertEqual(page.headers["content-type"], BATCH)
            read += [JSONFormat().read(None, json.dumps(item)) for item in page.json()]
            cursor = "next-cursor" in page.headers and {"cursor": page.headers["next-cursor"]}
        for case in zip(read, events, positions, strict=True):
            self.assert_same(*case)

    def test_the_change_of_a_record_is_a_cloud_event(self):
        api.put("/records/incident/IR-7", json={"fields": {"n": 1}, "source": "portal"}).raise_for_status()
        [item] = api.get("/events", params={"class": "incident"}).json()["items"]
        event = fetch(item["position"])
        self.assertEqual(
            (event.get_type(), event.get_source(), event.get_subject(), event.get_data()["after"]),
            ("weirgate.record.create", "portal", "incident/IR-7", {"n": 1}),
        )


if __name__ == "__main__":
    unittest.main()
