import pytest

import sketches
from chores import add, model
from glyphann import limits
from glyphann.errors import BadInput, Conflict, DamagedModel, NotFound
from glyphann.home import bundles, classes, history, models, starters, trash
from glyphann.home.layout import Home
from glyphann.home.samples import class_folders, list_samples


@pytest.fixture
def taught(home):
    """The model `m`, with samples and two versions."""
    add(home, "m", sketches.class_files(count=2))
    for number in (1, 2):
        history.publish_taught(home, "m", model(number), foundation=None)


def state(home, name):
    versions = [version.version for version in history.versions(home, name)]
    return home.model_path(name).read_bytes(), list_samples(home, name), versions


def exported(home, name, path):
    with path.open("wb") as file:
        bundles.export_bundle(home, name, file)
    return path


def test_a_renamed_model_keeps_its_samples_versions_and_trash(home, taught):
    before = state(home, "m")
    deletion = classes.delete_class(home, "m", "cross")
    models.rename(home, "m", "n")
    trash.restore(home, deletion.id)
    assert state(home, "n") == before
    assert "m" not in models.all_names(home)


def test_a_deleted_model_is_restored_whole_but_not_over_another(home, taught):
    before = state(home, "m")
    deletion = models.delete(home, "m")
    models.create(home, "m")
    with pytest.raises(Conflict, match="again"):
        trash.restore(home, deletion.id)
    models.delete(home, "m")
    trash.restore(home, deletion.id)
    assert state(home, "m") == before


def test_no_model_is_created_or_renamed_over_another(home, taught):
    for name in ("m", "print"):
        with pytest.raises(Conflict, match="already"):
            models.create(home, name)
    with pytest.raises(Conflict, match="already"):
        models.rename(home, "m", "base")


def test_a_starter_answers_again_when_its_changes_are_deleted(home):
    starter = history.current_model(home, "digits").version
    history.publish(home, "digits", model(1))
    assert history.current_model(home, "digits").version == model(1).version
    models.delete(home, "digits")
    assert history.current_model(home, "digits").version == starter


def test_a_copy_of_a_starter_has_its_samples_or_else_inherits_its_classes(home):
    models.create(home, "shapes", copy_of="base")
    models.create(home, "numbers", copy_of="digits")
    assert list_samples(home, "shapes") == list_samples(home, "base") != []
    assert history.inherited_labels(home, "shapes") == ()
    assert history.inherited_labels(home, "numbers") == tuple("0123456789")


def test_laying_out_a_home_leaves_the_users_base_alone(home):
    history.publish(home, "base", model(1))
    starters.lay_out(home)
    assert home.model_path("base").read_bytes() == model(1).data
    assert list_samples(home, "base") == []


def test_history_drops_the_version_longest_out_of_service_and_keeps_its_foundation(home, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_VERSIONS", 2)
    for number in (1, 2, 3):
        history.publish_taught(home, "m", model(number), foundation=model(0))
    history.roll_back(home, "m", model(1).version)
    history.publish_taught(home, "m", model(4), foundation=model(0))
    assert state(home, "m")[2] == [model(number).version for number in (4, 3, 1)]
    assert len(list(home.state.rglob("*.ann"))) == 4
    assert history.foundation_of(home, "m", model(4)).data == model(0).data
    with pytest.raises(NotFound):
        history.roll_back(home, "m", model(2).version)


def test_a_model_put_there_by_hand_is_kept_when_it_is_replaced(home):
    sketches.write(home.root, {"models/m.ann": model(1).data})
    history.publish(home, "m", model(2))
    history.roll_back(home, "m", model(1).version)
    assert home.model_path("m").read_bytes() == model(1).data


def test_a_bundle_carries_the_model_its_foundation_and_its_empty_classes(home, taught, tmp_path):
    history.publish_taught(home, "m", model(3), foundation=model(0))
    classes.create_class(home, "m", "?")
    other = Home(tmp_path / "other")
    bundles.import_bundle(other, exported(home, "m", tmp_path / "m.zip"), None, replace=False)
    assert state(other, "m")[:2] == state(home, "m")[:2]
    assert "?" in class_folders(other, "m")
    assert history.foundation_of(other, "m", model(3)).data == model(0).data


def test_an_import_replaces_a_model_only_when_told_and_into_the_trash(home, taught, tmp_path):
    path = sketches.write(tmp_path, {"new.ann": model(3).data}) / "new.ann"
    with pytest.raises(Conflict):
        bundles.import_bundle(home, path, "m", replace=False)
    assert bundles.import_bundle(home, path, "m", replace=True).version == model(3).version
    assert [(deletion.kind, deletion.samples) for deletion in trash.deletions(home)] == [("model", 6)]


def test_a_bad_import_changes_nothing(home, taught, tmp_path):
    before = state(home, "m")
    sketches.write(tmp_path, {"cut": model(3).data[:-30], "photos": sketches.zipped(sketches.class_files())})
    with pytest.raises(DamagedModel):
        bundles.import_bundle(home, tmp_path / "cut", "m", replace=True)
    with pytest.raises(BadInput, match="not an exported model"):
        bundles.import_bundle(home, tmp_path / "photos", "m", replace=True)
    assert state(home, "m") == before
