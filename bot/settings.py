"""What a host can set, in the environment or in a .env file."""

from pathlib import Path

import click
from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

_WHERE_TOKENS_ARE = (
    "Open https://discord.com/developers/applications, choose your application, then Bot, then Reset Token."
    " Put it in a file called .env in this folder, as DISCORD_TOKEN=..."
)
TOKEN_REFUSED = f"Discord refused DISCORD_TOKEN. {_WHERE_TOKENS_ARE}"


class SetupProblem(click.ClickException):
    """Restarting won't cure it, which a service manager can tell from the exit code."""

    exit_code = 78


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BOONBANE_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    token: SecretStr = Field(SecretStr(""), validation_alias="DISCORD_TOKEN")
    database: Path = Field(default_factory=lambda: user_data_path("boonbane") / "boonbane.db")
    backups: int = Field(7, ge=0)
    """How many daily backups to keep."""

    @field_validator("database")
    @classmethod
    def _expand_home(cls, path: Path) -> Path:
        return path.expanduser()

    @property
    def usable_token(self) -> str:
        token = self.token.get_secret_value().strip().removeprefix("Bot ")
        if not token:
            raise SetupProblem(
                f"DISCORD_TOKEN is not set. {_WHERE_TOKENS_ARE} To try the bot without one: boonbane playground"
            )
        if not token.isascii() or not token.isprintable() or " " in token:
            raise SetupProblem(f"DISCORD_TOKEN has spaces or other characters that no token has. {_WHERE_TOKENS_ARE}")
        return token


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = [f"BOONBANE_{str(item['loc'][0]).upper()}: {item['msg']}." for item in error.errors()]
        raise SetupProblem("\n".join(problems)) from None
    except PermissionError:
        raise SetupProblem("This account may not read .env. Check the file's owner and permissions.") from None
    except UnicodeDecodeError:
        raise SetupProblem(".env is not UTF-8 text. Save it again as UTF-8.") from None
