"""A model's versions: putting one into service, keeping those that it replaces, and rolling back."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from glyphann import limits
from glyphann.errors import DamagedModel, NotFound
from glyphann.files import write_whole
from glyphann.home import locks, starters
from glyphann.home.layout import Home, clean_name
from glyphann.home.records import read_record, write_record
from glyphann.home.samples import list_samples
from glyphann.network.model import Kind, Model, load_model
from glyphann.training.report import Report


@dataclass(frozen=True)
class Version:
    version: str
    kind: Kind
    date: datetime  # when it was made
    served: datetime  # when it last went into service
    labels: tuple[str, ...]
    samples: dict[str, int]  # by label
    error: float | None  # on held-out samples, 0 to 1
    # The version that stands in for samples that are not in teach/NAME. A retrain continues from it.
    foundation: str | None


def state_folder(home: Home, name: str) -> Path:
    """Everything that is kept about a model, beside its file and its samples."""
    return home.state / "models" / clean_name(name)


def publish(home: Home, name: str, model: Model) -> None:
    """Replace models/NAME.ann in one step with a model made elsewhere, and keep the one that it replaces."""
    publish_taught(home, name, model, foundation=model)


def publish_taught(
    home: Home, name: str, model: Model, *, foundation: Model | None, report: Report | None = None
) -> None:
    """The same, for a model that knows only what is in teach/NAME and in its `foundation`."""
    with locks.editing(home, name):
        keep_current(home, name)
        if foundation:
            _keep_file(home, name, foundation)
        if report:
            write_record(_path(home, name, model.version, "report"), report)
        version = _describe(model, datetime.now(UTC), foundation.version if foundation else None)
        _serve(home, name, model, version)


def roll_back(home: Home, name: str, version: str) -> None:
    with locks.editing(home, name):
        wanted, model = find_version(home, name, version), load_version(home, name, version)
        keep_current(home, name)
        _serve(home, name, model, wanted)


def keep_current(home: Home, name: str) -> None:
    """Put the model in service among the kept versions. The caller holds the editing lock."""
    try:
        model = load_model(home.find_model(name))
    except NotFound:
        return
    except DamagedModel:
        write_whole(state_folder(home, name) / "damaged.ann", home.find_model(name).read_bytes())
        return
    _keep_file(home, name, model)
    version = replace(_version_of(home, name, model), served=datetime.now(UTC))
    write_record(_path(home, name, model.version, "json"), version)


def current_model(home: Home, name: str) -> Model | None:
    """The model in service. Where its file is damaged, the last one that was."""
    try:
        return load_model(home.find_model(name))
    except NotFound:
        return None
    except DamagedModel:
        kept = _kept(home, name)
        return load_model(_path(home, name, kept[0].version, "ann")) if kept else None


def foundation_of(home: Home, name: str, model: Model) -> Model | None:
    """The frozen model that a retrain of `model` continues from; None if all its samples are on disk."""
    version = _version_of(home, name, model).foundation
    if version is None:
        return None
    path = _path(home, name, version, "ann")
    return load_model(path) if version != model.version and path.is_file() else model


def inherited_labels(home: Home, name: str) -> tuple[str, ...]:
    """Those that a model of marks knows from its foundation."""
    model = current_model(home, name)
    foundation = foundation_of(home, name, model) if model and model.kind == "marks" else None
    return foundation.labels if foundation else ()


def versions(home: Home, name: str) -> list[Version]:
    """Newest first, with the one in service among them."""
    found = {kept.version: kept for kept in _kept(home, name)}
    if model := current_model(home, name):
        found[model.version] = _version_of(home, name, model)
    return sorted(found.values(), key=lambda version: version.date, reverse=True)


def find_version(home: Home, name: str, version: str) -> Version:
    for found in versions(home, name):
        if found.version == version:
            return found
    raise NotFound(f"The model {name!r} has no version {version[:80]!r}. List its versions to see them.")


def load_version(home: Home, name: str, version: str) -> Model:
    path = _path(home, name, find_version(home, name, version).version, "ann")
    return load_model(path if path.is_file() else home.find_model(name))


def report_of(home: Home, name: str, version: str) -> Report:
    report = read_record(_path(home, name, find_version(home, name, version).version, "report"), Report)
    if report is None:
        raise NotFound(f"Version {version} of {name!r} was not trained here, so it has no report. Train it.")
    return report


def _path(home: Home, name: str, version: str, ending: str) -> Path:
    return state_folder(home, name) / "versions" / f"{version}.{ending}"


def _kept(home: Home, name: str) -> list[Version]:
    """The last in service first."""
    records = (read_record(path, Version) for path in state_folder(home, name).glob("versions/*.json"))
    return sorted(filter(None, records), key=lambda version: version.served, reverse=True)


def _describe(model: Model, date: datetime, foundation: str | None) -> Version:
    origin = model.origin
    return Version(
        model.version, model.kind, date, date, model.labels, origin.samples, origin.error, foundation
    )


def _version_of(home: Home, name: str, model: Model) -> Version:
    """The record of the model in service. A starter has none yet, nor has a file put there by hand."""
    if kept := read_record(_path(home, name, model.version, "json"), Version):
        return kept
    date = datetime.fromtimestamp(home.find_model(name).stat().st_mtime, UTC)
    return _describe(model, date, None if _samples_on_disk(home, name, model) else model.version)


def _samples_on_disk(home: Home, name: str, model: Model) -> bool:
    """Whether a model came with its samples, as when models/ and teach/ are copied from another home."""
    if starter := starters.starter_name(model):
        return starter == name == starters.WITH_SAMPLES
    if model.origin.parent or not model.origin.samples:
        return False
    counts = Counter(sample.label for sample in list_samples(home, name))
    return all(counts[label] >= count for label, count in model.origin.samples.items())


def _keep_file(home: Home, name: str, model: Model) -> None:
    path = _path(home, name, model.version, "ann")
    if not path.is_file():
        write_whole(path, model.data)


def _serve(home: Home, name: str, model: Model, version: Version) -> None:
    """The record comes first, so that no crash leaves a model in service without one."""
    _keep_file(home, name, model)
    write_record(_path(home, name, model.version, "json"), replace(version, served=datetime.now(UTC)))
    write_whole(home.model_path(name), model.data)
    kept = _kept(home, name)[: limits.HISTORY_VERSIONS + 1]
    wanted = {f"{old.version}.{ending}" for old in kept for ending in ("json", "report", "ann")}
    wanted |= {f"{old.foundation}.ann" for old in kept}
    # Records go first, so that a listed version always has its file.
    for path in sorted(state_folder(home, name).glob("versions/*"), key=lambda path: path.suffix != ".json"):
        if path.name not in wanted:
            path.unlink()
