"""Take a job's artifacts from dbt Cloud's administrative API, version 2."""

import json
import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

from ledgerbench_adapter.agents.base import CONNECT_SECONDS, Turn, with_retries
from ledgerbench_adapter.agents.failures import TransportFault, status_fault
from ledgerbench_adapter.agents.web import check_certificate_file, is_web_address
from ledgerbench_adapter.errors import InputError, UnreachableError
from ledgerbench_adapter.formats.files import explained, write_text

_log = logging.getLogger("ledgerbench_adapter")
_SUCCESS, _ENDINGS = 10, {20: "failed", 30: "was cancelled"}
_REQUEST_SECONDS = 300.0
FIRST_POLL_SECONDS, LONGEST_POLL_SECONDS, COOLDOWN_SECONDS = 1.0, 30.0, 300.0


class DbtCloud:
    def __init__(self) -> None:
        host, account, self._token = map(_variable, ("HOST", "ACCOUNT_ID", "API_TOKEN"))
        if not account.isdecimal():
            raise InputError("DBT_CLOUD_ACCOUNT_ID should be the number in your account's URL.")
        if not (self._token.isascii() and self._token.isprintable()):
            raise InputError("DBT_CLOUD_API_TOKEN holds a stray character. Copy it again.")
        check_certificate_file()
        self._client = httpx.Client(
            base_url=_origin(host).join(f"/api/v2/accounts/{account}/"),
            headers={"Authorization": f"Token {self._token}"},
            timeout=httpx.Timeout(_REQUEST_SECONDS, connect=CONNECT_SECONDS),
            # httpx leaves the token behind when a redirect goes to another host.
            follow_redirects=True,
        )

    def latest_success(self, job: int) -> int:
        query = f"job_definition_id={job}&status={_SUCCESS}&order_by=-finished_at&limit=1"
        runs = self._data("GET", f"runs/?{query}", list)
        if not runs:
            raise InputError(
                f"dbt Cloud has no successful run of job {job}. Check the job's id, or run it "
                "first with --dbt-cloud-trigger."
            )
        return _run_id(runs[0])

    def trigger_and_wait(self, job: int, wait_s: float) -> int:
        run = _run_id(self._data("POST", f"jobs/{job}/run/", dict))
        _log.warning("Waiting for run %s of dbt Cloud job %s.", run, job)
        deadline, pause = time.monotonic() + wait_s, FIRST_POLL_SECONDS
        while (status := self._status(run)) != _SUCCESS:
            if status in _ENDINGS:
                raise InputError(
                    f"Run {run} of dbt Cloud job {job} {_ENDINGS[status]}, so there is nothing to "
                    "grade. See its log in dbt Cloud."
                )
            if (left := deadline - time.monotonic()) <= 0:
                raise UnreachableError(
                    f"Run {run} of dbt Cloud job {job} was not seen to finish in {wait_s:g} s. "
                    "Raise --dbt-cloud-wait, or grade it later without --dbt-cloud-trigger."
                )
            time.sleep(min(left, COOLDOWN_SECONDS if status is None else pause))
            pause = min(pause * 1.5, LONGEST_POLL_SECONDS)
        return run

    def download_artifacts(self, run: int, folder: Path) -> None:
        """Both from one run, so that they describe the same project."""
        for name in ("manifest.json", "semantic_manifest.json"):
            response = self._call("GET", f"runs/{run}/artifacts/{name}")
            if response.is_success:
                write_text(folder / name, response.content.decode("utf-8", "replace"))
            elif name == "manifest.json":
                raise InputError(
                    f"Run {run} in dbt Cloud has no manifest.json. End the job with a step such "
                    "as `dbt build`."
                )
            else:
                with explained(folder / name):
                    (folder / name).unlink(missing_ok=True)

    def close(self) -> None:
        self._client.close()

    def _status(self, run: int) -> int | None:
        """None in an outage: the job goes on, so the wait does too."""
        try:
            return int(self._data("GET", f"runs/{run}/", dict).get("status") or 0)
        except UnreachableError:
            return None

    def _data(self, method: str, path: str, shape: type) -> Any:
        response = self._call(method, path)
        if response.status_code == 404:
            raise InputError(
                f"dbt Cloud has nothing at {response.url.path}. Check the job's id, "
                "DBT_CLOUD_ACCOUNT_ID and DBT_CLOUD_HOST."
            )
        try:
            data = json.loads(response.content)["data"]
        except (ValueError, LookupError, TypeError):
            data = None
        if not isinstance(data, shape):
            raise _not_the_api()
        return data

    def _call(self, method: str, path: str) -> httpx.Response:
        """A success or a 404."""
        try:
            return with_retries(
                lambda: self._send(method, path), Turn("", "open", _REQUEST_SECONDS)
            )
        except TransportFault as fault:
            reason = str(fault).replace(self._token, "[redacted]")
            hint = " A rate limit lifts after five minutes." if "HTTP 429" in reason else ""
            raise UnreachableError(f"dbt Cloud could not be reached: {reason}.{hint}") from None

    def _send(self, method: str, path: str) -> httpx.Response:
        # A trigger that may have arrived is not sent again, or the job would run twice.
        is_read = method == "GET"
        body = None if is_read else {"cause": "Triggered by ledgerbench-dbt"}
        try:
            response = self._client.request(method, path, json=body)
        except httpx.HTTPError as error:
            never_left = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            raise TransportFault(str(error) or repr(error), retry=is_read or never_left) from error
        status = response.status_code
        if response.is_success or status == 404:
            return response
        if status in (401, 403):
            raise InputError(
                f"dbt Cloud refused the token (HTTP {status}). Check DBT_CLOUD_API_TOKEN, and that "
                "it belongs to DBT_CLOUD_ACCOUNT_ID on DBT_CLOUD_HOST."
            )
        fault = status_fault(status, response.headers, response.text)
        if not isinstance(fault, TransportFault):
            detail = " ".join(response.text.replace(self._token, "[redacted]").split())[:300]
            raise InputError(f"dbt Cloud rejected the request (HTTP {status}): {detail}")
        fault.retry &= is_read or status == 429
        raise fault


def _variable(suffix: str) -> str:
    if value := os.environ.get(f"DBT_CLOUD_{suffix}", "").strip():
        return value
    raise InputError(f"--dbt-cloud-job needs the environment variable DBT_CLOUD_{suffix}. Set it.")


def _origin(host: str) -> httpx.URL:
    address = host if "://" in host else f"https://{host}"
    with suppress(httpx.InvalidURL, ValueError):
        if is_web_address(address):
            return httpx.URL(address)
    raise InputError("DBT_CLOUD_HOST should be a host name or an http(s) URL.")


def _run_id(run: Any) -> int:
    if isinstance(run, dict) and isinstance(run.get("id"), int):
        return int(run["id"])
    raise _not_the_api()


def _not_the_api() -> InputError:
    return InputError("The reply is not from dbt Cloud's API. Check DBT_CLOUD_HOST.")
