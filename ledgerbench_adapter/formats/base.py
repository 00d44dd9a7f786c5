"""What all stored formats share."""

from pydantic import BaseModel, ConfigDict

FORMAT_VERSION = 1


class Record(BaseModel):
    """A frozen value that ignores fields added by other tools or later releases."""

    model_config = ConfigDict(frozen=True, extra="ignore")
