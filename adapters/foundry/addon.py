"""The Foundry module as files: in a folder, or as a manifest and a zip for Foundry's installer."""

import io
import json
import zipfile
from importlib.metadata import version
from pathlib import Path

MODULE = Path(__file__).parent / "module"
_SHIPPED = {".js", ".mjs", ".json", ".css", ".txt"}


def manifest(address: str = "") -> bytes:
    data = json.loads((MODULE / "module.json").read_text("utf-8")) | {"version": version("gridwarden")}
    if address:
        data |= {"manifest": f"{address}/module.json", "download": f"{address}/gridwarden.zip"}
    return json.dumps(data, indent=2, ensure_ascii=False).encode() + b"\n"


def _files(address: str = "") -> dict[str, bytes]:
    shipped = (file for file in sorted(MODULE.rglob("*")) if file.suffix in _SHIPPED)
    files = {file.relative_to(MODULE).as_posix(): file.read_bytes() for file in shipped}
    return files | {"module.json": manifest(address)}


def write(folder: Path) -> Path:
    home = folder / "gridwarden"
    for name, content in _files().items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)
    return home


def archive(address: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in _files(address).items():
            target.writestr(name, content)
    return packed.getvalue()
