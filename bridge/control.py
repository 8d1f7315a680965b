"""How the command line reaches the running daemon."""

import http.client
import json
from pathlib import Path
from typing import Any

from gridwarden.bridge.files import load
from gridwarden.bridge.folder import DataFolder, data_folder_in
from gridwarden.bridge.problem import Problem
from gridwarden.rules.catalogue import LANGUAGES
from gridwarden.rules.reading import pick
from gridwarden.rules.text import text

TIMEOUT = 30


class NotRunning(Problem):
    pass


class Control:
    """It reads only the data folder and language, so that a slip in another key locks nobody out."""

    def __init__(self, config: Path) -> None:
        document = load(config.absolute())
        self.folder = DataFolder(data_folder_in(document))
        self.language = pick(str(document.get("language")), LANGUAGES) or "en"

    def call(self, route: str, body: object = None) -> Any:
        address = self.folder.address()
        problem: Problem = NotRunning(text("control.not-running", folder=str(self.folder.path)))
        if address:
            connection = http.client.HTTPConnection(*address, timeout=TIMEOUT)
            try:
                headers = {"Authorization": f"Bearer {self.folder.secret()}"}
                payload = None if body is None else json.dumps(body).encode()
                connection.request("GET" if body is None else "POST", f"/control/{route}", payload, headers)
                response = connection.getresponse()
                if response.status == http.client.OK:
                    return json.load(response)
                problem = Problem(text("control.refused", status=response.status, port=str(address[1])))
            except ConnectionRefusedError:
                pass
            except (OSError, ValueError, http.client.HTTPException) as error:
                problem = Problem(text("control.no-answer", cause=str(error)))
            finally:
                connection.close()
        problem.language = self.language
        raise problem
