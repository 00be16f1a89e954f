"""A study's settings as TOML, with where its table comes from."""

from pathlib import Path
from typing import Any

import tomli_w
from pydantic import Field

from swarmfit.data.examples import EXAMPLES
from swarmfit.data.reader import ReadOptions
from swarmfit.errors import InputError
from swarmfit.formats import version_1
from swarmfit.formats.container import FORMAT_VERSION
from swarmfit.settings import NOTHING, Settings, read_toml
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.use.design.goal import Goal


class Origin(Settings):
    """Files are looked for beside the settings."""

    example: str | None = None
    file: str | None = None
    test_file: str | None = None
    test_sheet: str | None = None
    reading: dict[str, Any] = Field(default_factory=dict)
    digest: str | None = None  # of the table as it was read

    def files(self, folder: Path) -> list[Path]:
        return [folder / name for name in (self.file, self.test_file) if name]


class SettingsFile(Settings):
    version: int = FORMAT_VERSION
    compare: bool = False  # also run the comparison of optimisers
    table: Origin
    study: Study
    goal: Goal | None = None

    def to_toml(self) -> bytes:
        content = self.model_dump(mode="json", exclude_none=True)
        for model in ("gpr", "lssvm"):
            content["study"][model]["limits"] = [
                NOTHING if end is None else end for end in content["study"][model]["limits"]
            ]
        return f"# Run again with: swarmfit run THIS_FILE\n{tomli_w.dumps(content)}".encode()

    @classmethod
    def read(cls, path: Path) -> "SettingsFile":
        content = read_toml(path)
        if content.get("version", 1) not in range(1, FORMAT_VERSION + 1):
            raise InputError(f"{path} has version {content['version']!r}, from a newer Swarmfit. Upgrade to run it.")
        study = content["study"] if isinstance(content.get("study"), dict) else {}
        if content.pop("version", 1) == 1:
            study.update(version_1.study_settings(study))
        for model in study.values():
            if isinstance(model, dict) and isinstance(model.get("limits"), list):
                model["limits"] = [None if end == NOTHING else end for end in model["limits"]]
        return cls.checked(content)

    def source(self, folder: Path, file: Path | None = None) -> Source:
        origin, options = self.table, ReadOptions.checked(self.table.reading)
        if file is None and origin.example in EXAMPLES:
            return Source(EXAMPLES[origin.example].label, EXAMPLES[origin.example].load())
        if file is None and origin.file is None:
            raise InputError("The settings name no table. Give one with --data.")
        test = folder / origin.test_file if origin.test_file else None
        return Source.read(file or folder / str(origin.file), options, test, origin.test_sheet)
