"""Adds the .pth file to the wheel. An editable install lacks its folder, and Python would warn."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundledClient(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "standard":
            build_data["force_include"]["client/bundled.pth"] = "asktell-bundled.pth"
