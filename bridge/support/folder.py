"""The data folder: journals, the log, secrets, and where the running daemon listens."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from platformdirs import user_config_path, user_data_path

from gridwarden.bridge.support.atomic import replace_file
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document, blaming
from gridwarden.rules.text.reading import read
from gridwarden.rules.text.sentences import text

if TYPE_CHECKING:
    import sqlite3

CONFIG_NAME = "config.toml"


def default_config() -> Path:
    """The one in the current folder, or else the user's."""
    own = user_config_path("gridwarden", appauthor=False) / CONFIG_NAME
    return own if own.is_file() and not Path(CONFIG_NAME).is_file() else Path(CONFIG_NAME).absolute()


def data_folder_in(document: Document) -> Path:
    with blaming(document):
        typed = read(str, document.get("data_dir") or "", ("data_dir",))
        return (
            document.beside(typed, ("data_dir",)) if typed else user_data_path("gridwarden", appauthor=False)
        )


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.log = path / "gridwarden.log"
        self._secret = path / "secret"
        self._address = path / "daemon.json"
        self._lock: sqlite3.Connection | None = None

    def journal(self, table: str) -> Path:
        # The prefix keeps a table called "con" or "nul" from being a device on Windows.
        return self.path / f"table-{quote(table, safe='')}.sqlite"

    def tables(self) -> list[str]:
        return sorted(unquote(path.stem.removeprefix("table-")) for path in self.path.glob("table-*.sqlite"))

    def claim(self) -> None:
        """SQLite's lock works alike on every system, and goes with the process that holds it."""
        # Here and below: what only the daemon needs would slow the start of `gridwarden do`.
        import secrets
        import sqlite3

        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = sqlite3.connect(self.path / "lock", timeout=0, isolation_level=None)
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
            if not self.secret():
                replace_file(self._secret, secrets.token_urlsafe(32).encode())
        except (OSError, sqlite3.Error) as error:
            if self._lock:
                self._lock.close()
            self._lock = None
            key = "folder.in-use" if "locked" in str(error) else "folder.unusable"
            raise Problem(text(key, folder=str(self.path), cause=str(error))) from None

    def release(self) -> None:
        if self._lock:
            with suppress(OSError):
                self._address.unlink()
            self._lock.close()
            self._lock = None

    def secret(self) -> str:
        try:
            return self._secret.read_text("ascii").strip()
        except (OSError, ValueError):
            return ""

    def link_secret(self, table: str) -> str:
        """It opens one table's link, and tells nothing of the secret that it comes from."""
        import hmac

        return hmac.new(self.secret().encode(), f"link {table}".encode(), "sha256").hexdigest()[:32]

    def announce(self, host: str, port: int) -> None:
        try:
            replace_file(self._address, json.dumps({"host": host, "port": port}).encode())
        except OSError as error:
            raise Problem(text("folder.unusable", folder=str(self.path), cause=str(error))) from None

    def address(self) -> tuple[str, int] | None:
        try:
            noted = json.loads(self._address.read_text("ascii"))
            return str(noted["host"]), int(noted["port"])
        except (OSError, ValueError, KeyError):
            return None
