"""Settings, each read from an `ASKTELL_` variable."""

import os

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


def _default_database() -> str:
    return f"sqlite:///{user_data_path('asktell', appauthor=False) / 'asktell.db'}"


def _default_workers() -> int:
    # Two at least, so that one slow study never holds up the rest. Each takes about 300 MB.
    return min(max(os.cpu_count() or 2, 2), 4)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASKTELL_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    database: str = Field(default_factory=_default_database)
    api_key: SecretStr | None = None
    workers: int = Field(default_factory=_default_workers, ge=1)
    compute_seconds: float = Field(300, gt=0)
