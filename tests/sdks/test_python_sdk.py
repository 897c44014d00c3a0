"""The unmodified camunda-orchestration-sdk against the server at WEIRGATE_URL."""

import asyncio
import logging
import os
import sys
import unittest
from pathlib import Path
from urllib.parse import urlsplit

import camunda_orchestration_sdk as sdk
import httpx
from camunda_orchestration_sdk import errors, models
from camunda_orchestration_sdk.runtime.job_worker import JobError, JobFailure, WorkerConfig

URL = os.environ["WEIRGATE_URL"]
TOKEN = os.environ["WEIRGATE_TOKEN"]
MODEL = Path(__file__).with_name("parcel.bpmn")
SERVER = (urlsplit(URL).hostname, urlsplit(URL).port)
TIMEOUT_S = 30

for name in list(os.environ):
    if name.startswith(("CAMUNDA_", "ZEEBE_")) or name.lower().endswith("_proxy"):
        del os.environ[name]

# unittest puts asyncio in debug mode, which warns of every step that takes 100 ms.
logging.getLogger("asyncio").setLevel(logging.ERROR)

contacted = set()


def allow_only_the_server(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        host, port = (args if event == "socket.getaddrinfo" else args[1])[:2]
        address = (host.decode() if isinstance(host, bytes) else host, port)
        contacted.add(address)
        if address != SERVER:
            raise PermissionError(f"the SDK tried to reach {address}")


sys.addaudithook(allow_only_the_server)


def connect(password):
    return sdk.CamundaAsyncClient(
        configuration={
            "CAMUNDA_REST_ADDRESS": URL,
            "CAMUNDA_AUTH_STRATEGY": "BASIC",
            "CAMUNDA_BASIC_AUTH_USERNAME": "worker",
            "CAMUNDA_BASIC_AUTH_PASSWORD": password,
            "CAMUNDA_SDK_LOG_LEVEL": "silent",
        },
        logger=sdk.NullLogger(),
    )


def instance(key):
    return httpx.get(f"{URL}/api/v1/instances/{key}", auth=("", TOKEN)).raise_for_status().json()


class PythonSdk(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.client = await connect(TOKEN).__aenter__()
        self.addAsyncCleanup(self.client.__aexit__, None, None, None)
        self.deployment = await self.client.deploy_resources_from_files([MODEL])
        self.parcel = self.id()

    def tearDown(self):
        self.assertEqual(contacted, {SERVER})

    def work(self, handler):
        config = WorkerConfig(job_type="price", job_timeout_milliseconds=30_000)
        self.addAsyncCleanup(self.client.create_job_worker(config, handler).aclose)

    async def start(self, **options):
        variables = models.ProcessInstanceCreationInstructionBaseVariables.from_dict({"parcel": self.parcel, "kg": 2})
        request = models.ProcessCreationById(process_definition_id="parcel", variables=variables, **options)
        return await asyncio.wait_for(self.client.create_process_instance(data=request), TIMEOUT_S)

    async def result(self):
        return (await self.start(await_completion=True)).variables.to_dict()

    async def deliver(self):
        request = models.MessagePublicationRequest(
            name="delivered",
            correlation_key=self.parcel,
            time_to_live=60_000,
            variables=models.MessagePublicationRequestVariables.from_dict({"door": "back"}),
        )
        return await self.client.publish_message(data=request)

    async def test_topology_shows_a_healthy_broker(self):
        topology = await self.client.get_topology()
        self.assertRegex(topology.gateway_version, r"^8\.")
        self.assertEqual(topology.brokers[0].partitions[0].health, "healthy")

    async def test_a_wrong_token_is_refused(self):
        async with connect("not-the-token") as stranger:
            with self.assertRaises(errors.UnauthorizedError):
                await stranger.get_topology()

    async def test_deploying_again_makes_no_new_version(self):
        [first] = self.deployment.processes
        [again] = (await self.client.deploy_resources_from_files([MODEL])).processes
        self.assertEqual((first.process_definition_id, first.resource_name), ("parcel", "parcel.bpmn"))
        self.assertEqual(again.process_definition_key, first.process_definition_key)
        self.assertEqual(again.process_definition_version, 1)

    async def test_a_worker_and_a_message_take_an_instance_to_its_end(self):
        jobs = asyncio.Queue()

        async def price(job):
            jobs.put_nowait(job)
            return {"price": f"{job.variables['kg'] * 4} {job.custom_headers['currency']}"}

        self.work(price)
        result = asyncio.create_task(self.result())
        job = await asyncio.wait_for(jobs.get(), TIMEOUT_S)
        self.assertEqual((job.process_definition_id, job.element_id), ("parcel", "price"))
        self.assertTrue((await self.deliver()).message_key.isdigit())
        self.assertEqual(await result, {"parcel": self.parcel, "kg": 2, "price": "8 EUR", "door": "back"})
        self.assertEqual(instance(job.process_instance_key)["state"], "completed")

    async def test_a_failed_job_comes_again_with_fewer_retries(self):
        retries = []

        async def price(job):
            retries.append(job.retries)
            if len(retries) == 1:
                raise JobFailure("the scale is busy", retries=job.retries - 1)
            return {"price": 1}

        self.work(price)
        await self.deliver()
        self.assertEqual((await self.result())["price"], 1)
        self.assertEqual(retries, [3, 2])

    async def test_a_thrown_error_takes_the_boundary_event(self):
        async def price(_):
            raise JobError("TOO_HEAVY", "over 1 kg")

        self.work(price)
        self.assertEqual(await self.result(), {"parcel": self.parcel, "kg": 2, "refused": True})

    async def test_an_instance_is_cancelled_once(self):
        key = (await self.start()).process_instance_key
        await self.client.cancel_process_instance(key, data=None)
        self.assertEqual(instance(key)["state"], "cancelled")
        with self.assertRaises(errors.NotFoundError):
            await self.client.cancel_process_instance(key, data=None)


if __name__ == "__main__":
    unittest.main(verbosity=2)
