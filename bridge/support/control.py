"""How the command line reaches the running daemon."""

import json
import re
import socket
from pathlib import Path
from typing import Any

from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import load
from gridwarden.bridge.support.folder import DataFolder, data_folder_in
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sentences import text

TIMEOUT = 30
OK = 200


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
            try:
                status, answer = self._ask(address, route, body)
                if status == OK:
                    return json.loads(answer)
                problem = Problem(text("control.refused", status=status, port=str(address[1])))
            except ConnectionRefusedError:
                pass
            except (OSError, ValueError) as error:
                problem = Problem(text("control.no-answer", cause=str(error)))
        problem.language = self.language
        raise problem

    def _ask(self, address: tuple[str, int], route: str, body: object) -> tuple[int, bytes]:
        """Plain HTTP/1.0, since importing `http.client` would take a fifth of a command's time."""
        host, port = address
        payload = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{'GET' if body is None else 'POST'} /control/{route} HTTP/1.0",
            f"Host: [{host}]:{port}" if ":" in host else f"Host: {host}:{port}",
            f"Authorization: Bearer {self.folder.secret()}",
            f"Content-Length: {len(payload)}",
        )
        with socket.create_connection(address, TIMEOUT) as link, link.makefile("rb") as answer:
            link.sendall("\r\n".join((*head, "", "")).encode() + payload)
            status = re.match(rb"HTTP/1\.\d (\d{3})", answer.readline(100))
            if not status:
                raise ValueError("not HTTP")
            content = answer.read() if int(status[1]) == OK else b""
        return int(status[1]), content.partition(b"\r\n\r\n")[2]
