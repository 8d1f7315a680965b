"""How the command line reaches the running daemon."""

import json
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import load
from gridwarden.bridge.support.folder import DataFolder, data_folder_in
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sentences import text

TIMEOUT = 30


class NotRunning(Problem):
    """No daemon listens for this data folder."""


class Control:
    """Calls the daemon. It reads only `data_dir` and `language`, so a slip elsewhere locks nobody out."""

    def __init__(self, config: Path) -> None:
        document = load(config.absolute())
        self.folder = DataFolder(data_folder_in(document))
        self.language = pick(str(document.get("language")), LANGUAGES) or "en"

    def call(self, route: str, body: object = None) -> Any:
        address = self.folder.address()
        problem: Problem = NotRunning(text("control.not-running", folder=str(self.folder.path)))
        if address:
            try:
                status, answer = self._ask(address, route, body)
                if status == HTTPStatus.OK:
                    return json.loads(answer)
                problem = Problem(text("control.refused", status=status, port=str(address[1])))
            except ConnectionRefusedError:
                pass
            except (OSError, ValueError, HTTPException) as error:
                problem = Problem(text("control.no-answer", cause=str(error).strip()))
        problem.language = self.language
        raise problem

    def _ask(self, address: tuple[str, int], route: str, body: object) -> tuple[int, bytes]:
        """Returns the status and the answer. `http.client` takes no proxy from the environment."""
        method, payload = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        headers = {"Authorization": f"Bearer {self.folder.secret()}"}
        with closing(HTTPConnection(*address, timeout=TIMEOUT)) as connection:
            connection.request(method, f"/control/{route}", payload, headers)
            response = connection.getresponse()
            return response.status, response.read()
