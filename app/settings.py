"""Settings, each read from an `ASKTELL_` variable."""

import os
import secrets
from pathlib import Path
from typing import Literal, Self
from urllib.parse import quote

from filelock import FileLock
from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator, model_validator
from pydantic_core import PydanticUseDefault
from pydantic_settings import BaseSettings, SettingsConfigDict


def sqlite_url(file: Path) -> str:
    return f"sqlite:///{quote(str(file))}"


def _default_database() -> str:
    return sqlite_url(user_data_path("asktell", appauthor=False) / "asktell.db")


def _default_workers() -> int:
    # Two at least, so that one slow study never holds up the rest. Each takes about 300 MB.
    return min(max(os.cpu_count() or 2, 2), 4)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ASKTELL_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    database: str = Field(default_factory=_default_database, repr=False)
    api_key: SecretStr | None = None
    api_key_file: Path | None = None
    read_only_key: SecretStr | None = None
    workers: int = Field(default_factory=_default_workers, ge=1)
    dask_scheduler: str | None = None
    compute_seconds: float = Field(300, gt=0)
    max_waiting: int = Field(1000, ge=1)
    shutdown_seconds: int = Field(25, ge=0)
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, port: object) -> object:
        """Kubernetes sets ASKTELL_PORT=tcp://host:port beside any service named asktell."""
        if isinstance(port, str) and port.startswith("tcp://"):
            raise PydanticUseDefault
        return port

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if any(k and not k.get_secret_value().strip() for k in (self.api_key, self.read_only_key)):
            raise ValueError("a key must not be blank")
        if self.read_only_key and not (self.api_key or self.api_key_file):
            raise ValueError("ASKTELL_READ_ONLY_KEY needs ASKTELL_API_KEY, or nobody could write")
        if self.read_only_key and self.read_only_key == self.api_key:
            raise ValueError("ASKTELL_READ_ONLY_KEY must differ from ASKTELL_API_KEY")
        return self

    def full_key(self) -> SecretStr | None:
        """The one that was given, or else the key file's, which is generated on first use."""
        if self.api_key or not (file := self.api_key_file):
            return self.api_key
        if file.exists() and (key := _read_key(file)):
            return SecretStr(key)
        with FileLock(f"{file}.lock"):  # replicas may start at the same moment
            file.touch(0o600)
            if not _read_key(file):
                file.write_text(secrets.token_urlsafe(32) + "\n")
            return SecretStr(_read_key(file))


def _read_key(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig").strip()
    except UnicodeDecodeError:  # Windows PowerShell's `>` writes UTF-16
        raise OSError(f"the key file {file} is not UTF-8; save it as that") from None
