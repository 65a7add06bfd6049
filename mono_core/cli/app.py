"""monolab app"""

import os
import sys
import tomllib
from importlib import import_module
from typing import Annotated, Any

from typer import Option

from mono_core.limits import DEMO_SWITCH
from mono_core.paths import ROOT


def app(
    port: Annotated[int | None, Option(min=1, max=65535, help="8501 unless taken.")] = None,
    address: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    base_path: Annotated[str, Option(help="Serve under this sub-path, for a proxy.")] = "",
    demo: Annotated[bool, Option("--demo", help="Lower the limits, for the public.")] = False,
) -> None:
    """Serve the dashboard."""
    # Streamlit looks for its settings in the current folder, which may be any, so pass them on.
    settings = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    flags = _flags(settings) | {"server.address": address}
    if demo:
        os.environ[DEMO_SWITCH] = "1"
    if base_path:
        flags["server.baseUrlPath"] = base_path
    if port is not None:
        flags["server.port"] = port
    sys.argv = ["streamlit", "run", str(ROOT / "app.py"), *(f"--{k}={v}" for k, v in flags.items())]
    import_module("streamlit.web.cli").main(prog_name="streamlit")


def _flags(settings: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flags: dict[str, Any] = {}
    for key, value in settings.items():
        flags |= (
            _flags(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flags
