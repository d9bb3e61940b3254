from concurrent.futures import ThreadPoolExecutor

from desk_pages import BOOK


def cluster_of(desk, character):
    return next(cluster for cluster, truth in desk.truths().items() if truth == character)


def places(desk):
    return [box["box"] for box in desk.boxes()]


def set_threshold(desk, threshold):
    revision = desk("GET", "/pages")["pages"][0]["revision"]
    desk("PUT", "/pages/1/threshold", {"threshold": threshold, "revision": revision, "all_pages": True})
    assert desk.run("segment").pages == 2


def test_the_commonest_cluster_comes_first_with_a_guess_and_its_line(desk):
    cluster = desk("GET", "/next")["cluster"]
    assert (cluster["guess"], cluster["size"]) == ("e", "".join(BOOK[0] + BOOK[1]).count("e"))
    assert len(cluster["members"]) == cluster["size"]
    desk("PUT", f"/clusters/{cluster['id']}/label", {"label": "e"})
    now = desk("GET", "/next")
    assert now["coverage"]["covered"] == cluster["size"] >= now["cluster"]["size"]
    assert set(now["cluster"]["context"]["before"] + now["cluster"]["context"]["after"]) == set("e· ")


def test_a_skipped_cluster_comes_last(desk):
    first = desk("GET", "/next")["cluster"]["id"]
    desk("POST", f"/clusters/{first}/skip")
    assert [each["id"] for each in desk("GET", "/clusters", labelled=False)["clusters"]][-1] == first
    assert desk("GET", "/next")["cluster"]["id"] != first


def test_a_label_is_any_characters_and_can_be_changed_and_undone(desk):
    path = f"/clusters/{cluster_of(desk, 'e')}"
    desk("PUT", f"{path}/label", {"label": " e\u0301ſ "})
    assert [each["label"] for each in desk("GET", "/clusters", label="éſ")["clusters"]] == ["éſ"]
    action = desk("PUT", f"{path}/label", {"label": "", "was": "éſ"})["action"]
    assert desk("GET", path)["label"] == ""
    desk("POST", f"/undo/{action}")
    assert desk("GET", path)["label"] == "éſ"


def test_strays_become_a_cluster_whose_guess_follows_the_labels(desk):
    cluster = desk("GET", "/next")["cluster"]
    strays = [member["id"] for member in cluster["members"][:2]]
    action = desk("POST", f"/clusters/{cluster['id']}/remove", {"glyphs": strays})["action"]
    (apart,) = {box["cluster"] for box in desk.boxes(1) + desk.boxes(2) if box["id"] in strays}
    assert desk("GET", f"/clusters/{apart}")["guess"] is None
    desk("PUT", f"/clusters/{cluster['id']}/label", {"label": "э"})
    shown = desk("GET", f"/clusters/{apart}")
    assert (shown["size"], shown["label"], shown["guess"]) == (2, None, "э")
    desk("POST", f"/undo/{action}")
    assert desk("GET", f"/clusters/{cluster['id']}")["size"] == cluster["size"]


def test_of_many_tabs_that_label_one_cluster_exactly_one_succeeds(desk):
    with ThreadPoolExecutor(6) as tabs:
        sent = tabs.map(lambda label: desk.send("PUT", "/clusters/1/label", {"label": label}), "abcdef")
        statuses = dict(zip("abcdef", (response.status_code for response in sent), strict=True))
    assert sorted(statuses.values()) == [200] + [409] * 5
    assert statuses[desk("GET", "/clusters/1")["label"]] == 200


def test_an_undo_does_not_overwrite_a_later_label(desk):
    action = desk("PUT", "/clusters/1/label", {"label": "a"})["action"]
    desk("PUT", "/clusters/1/label", {"label": "b", "was": "a"})
    assert desk.send("POST", f"/undo/{action}").status_code == 409
    assert desk("GET", "/clusters/1")["label"] == "b"


def test_a_stale_tab_cannot_replace_a_pages_settings(desk):
    desk("PUT", "/pages/1/areas", {"areas": [{"kind": "skip", "box": [0, 0, 50, 50]}], "revision": 1})
    assert desk.send("PUT", "/pages/1/areas", {"areas": [], "revision": 1}).status_code == 409
    assert desk.send("PUT", "/pages/1/threshold", {"threshold": 99, "revision": 1}).status_code == 409


def test_areas_choose_what_is_segmented(desk):
    areas = [{"kind": "read", "box": [0, 0, 800, 176]}, {"kind": "skip", "box": [0, 0, 800, 118]}]
    desk("PUT", "/pages/1/areas", {"areas": areas, "revision": 1})
    assert desk.run("segment").pages == 1
    assert len(desk.boxes()) == len(BOOK[0][1].replace(" ", ""))


def test_a_merge_is_split_again_and_both_are_undone(desk):
    before = desk.boxes()
    merged = desk("POST", "/boxes/merge", {"glyphs": [before[1]["id"], before[2]["id"]]})
    assert len(desk.boxes()) == len(before) - 1
    parted = desk("POST", "/boxes/split", {"glyph": merged["glyphs"][0]})
    assert [(box["box"], box["cluster"]) for box in desk.boxes()] == [
        (b["box"], b["cluster"]) for b in before
    ]
    desk("POST", f"/undo/{parted['action']}")
    desk("POST", f"/undo/{merged['action']}")
    assert desk.boxes() == before


def test_a_cluster_of_halves_is_joined_to_its_neighbours(desk):
    glyphs = desk("GET")["coverage"]["glyphs"]
    joined = desk("POST", f"/clusters/{cluster_of(desk, 'q')}/join", side="after")["glyphs"]
    assert len(joined) == 3 == glyphs - desk("GET")["coverage"]["glyphs"]
    assert len({box["cluster"] for box in desk.boxes(1) + desk.boxes(2) if box["id"] in joined}) == 1


def test_labels_strays_and_merges_survive_a_changed_threshold(desk):
    desk.label_all()
    first, second, stray, *_ = desk.boxes()
    desk("POST", "/boxes/merge", {"glyphs": [first["id"], second["id"]]})
    desk("POST", f"/clusters/{stray['cluster']}/remove", {"glyphs": [stray["id"]]})
    for box, label in zip(desk.boxes(), ("th", "ε"), strict=False):
        desk("PUT", f"/clusters/{box['cluster']}/label", {"label": label})
    before, labels = places(desk), [box["label"] for box in desk.boxes()]
    set_threshold(desk, 110)
    assert places(desk) != before
    assert [box["label"] for box in desk.boxes()] == labels
    assert labels[:3] == ["th", "ε", "q"]
