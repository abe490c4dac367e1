import tomllib
from random import Random

import pytest

from semcrawl.api import editing
from semcrawl.api.crawling import crawl
from semcrawl.api.editing import AddAlias, AddConcept, RemoveConcept, SetWeight, Veto, Weaken
from semcrawl.api.outline import outline_topic
from semcrawl.api.refining import rescore
from semcrawl.api.topics import load_topic, new_topic
from semcrawl.api.words import add_words, remove_words
from semcrawl.config import load_config
from semcrawl.errors import InputError


def terms(config):
    return {term.term: term for term in load_topic(config).terms}


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gbk", "\r\n"), ("utf-16", "\n")]
)
def test_the_first_edit_adds_one_line_to_the_configuration(config, encoding, newline):
    text, ontology = config.read_text("utf-8"), config.with_name("opera.ttl").read_bytes()
    config.write_text(text, encoding, newline=newline)
    add_words(config, ["越剧"], under="戏剧", aliases=["绍兴文戏"], weight=0.5)
    expected = text.replace("[topic]\n", '[topic]\nrefinements = "opera.refinements.ttl"\n').replace("\n", newline)
    assert config.read_bytes().decode() == expected
    assert config.with_name("opera.ttl").read_bytes() == ontology
    assert (terms(config)["绍兴文戏"].concept, terms(config)["绍兴文戏"].weight) == ("越剧", 0.4)


@pytest.mark.parametrize(
    "text",
    [
        'topic = { keywords = ["戏曲"] }',
        'topic.keywords = ["戏曲"]',
        '[topic.keywords]\n"戏曲" = 1',
        '[topic] # mine\nkeywords = "戏曲"',
    ],
)
def test_any_way_of_writing_the_section_can_be_edited(config, text):
    config.write_text(text, "utf-8")
    add_words(config, ["越剧"])
    assert tomllib.loads(config.read_text("utf-8"))["topic"]["refinements"] == "opera.refinements.ttl"
    assert {"戏曲", "越剧"} <= terms(config).keys()


@pytest.mark.parametrize("word", ["曲艺", "说唱艺术", "平剧", "昆曲"])
def test_any_kind_of_term_can_be_removed_and_added_again(config, word):
    assert word in remove_words(config, [word]).terms_removed
    assert word not in terms(config)
    add_words(config, [word])
    assert terms(config)[word].is_strong


def test_a_keyword_takes_aliases_weights_and_narrower_concepts(config):
    add_words(config, ["相声"], under="曲艺")
    add_words(config, ["曲艺"], aliases=["说书"], weight=0.3)
    assert (terms(config)["曲艺"].weight, terms(config)["说书"].concept) == (0.3, "曲艺")
    outline = outline_topic(config)
    (node,) = (node for node in outline.nodes.values() if node.label == "曲艺")
    assert node.is_keyword
    assert [outline.nodes[child].label for child in node.narrower] == ["相声"]
    remove_words(config, ["曲艺"], weight=True)
    assert terms(config)["曲艺"].weight == 1


def test_an_added_concept_counts_whichever_concepts_are_chosen(config):
    config.write_text(config.read_text("utf-8").replace("threshold", 'concepts = ["昆曲"]\nthreshold'), "utf-8")
    add_words(config, ["越剧"])
    assert terms(config)["越剧"].is_strong


def test_a_refused_edit_changes_nothing(config):
    before = {path: path.read_bytes() for path in config.parent.iterdir()}
    with pytest.raises(InputError, match="Did you mean 戏"):
        remove_words(config, ["戏曲家"])
    with pytest.raises(InputError, match="no terms"):
        remove_words(config, ["戏曲", "曲艺", "戏剧"])
    with pytest.raises(InputError, match="No concept"):
        add_words(config, ["越剧"], under="歌剧")
    assert {path: path.read_bytes() for path in config.parent.iterdir()} == before


def test_saves_are_undone_in_reverse_order(config):
    start = load_topic(config).digest
    first, second = editing.save_edits(config, [AddConcept("越剧")]), editing.save_edits(config, [Weaken("平剧")])
    assert terms(config)["平剧"].weak
    with pytest.raises(InputError, match="has changed"):
        editing.undo_save(first)
    editing.undo_save(second)
    editing.undo_save(first)
    assert load_topic(config).digest == start


def test_edits_travel_as_json():
    edit = AddConcept("越剧", "戏剧", ("绍兴文戏",), 0.5)
    assert editing.parse_edit(editing.edit_as_dict(edit) | {"aliases": ["绍兴文戏"]}) == edit
    for bad in ({"edit": "Vet"}, {"edit": "Veto"}, {"edit": "SetWeight", "concept": "京剧", "weight": "much"}):
        with pytest.raises(InputError):
            editing.parse_edit(bad)


def test_a_preview_foretells_the_rescoring(folder):
    choices = [
        [Veto("脸谱")],
        [AddConcept("花旦"), AddConcept("老生"), AddAlias("京剧", "戲臺"), AddAlias("京剧", "唱腔")],
        [SetWeight("戏曲", 0.4)],
        # These stand on no page, and move pages only by making the topic broader.
        [AddConcept(word) for word in ("电影", "音乐", "文学", "历史", "政治", "教育", "科学", "农业", "法律")],
        [RemoveConcept("昆曲")],
    ]
    random, moved = Random(0), 0
    for _ in range(8):
        edits = [edit for choice in random.sample(choices, 2) for edit in choice]
        preview = editing.preview_edits(folder, edits)
        saved = editing.save_edits(folder, edits)
        assert rescore(folder).shift == preview.shift
        moved += len(preview.shift.came_in) + len(preview.shift.went_out)
        editing.undo_save(saved)
        rescore(folder)
    assert moved > 50


def test_a_word_alone_is_one_word_and_not_its_characters(tmp_path):
    config = new_topic("戏", tmp_path / "a.toml", "皮影戏", seeds="http://a.example/")
    assert list(load_config(config).topic.keywords) == ["皮影戏"]
    assert load_config(config).crawl.seeds == ("http://a.example/",)
    assert set(add_words(config, "茂腔", aliases="肘鼓子").terms_added) == {"茂腔", "肘鼓子"}
    assert set(remove_words(config, "茂腔").terms_removed) == {"茂腔", "肘鼓子"}


def test_a_crawl_without_a_configuration_file_is_given_one(config, tmp_path):
    folder = tmp_path / "crawl"
    crawl(load_config(config).model_copy(update={"path": None}), folder, max_pages=20)
    assert "topic.toml" in add_words(folder, ["花旦"]).notes[0]
    assert terms(folder / "topic.toml").keys() == terms(config).keys() | {"花旦"}
    assert rescore(folder).changed


def test_a_shipped_configuration_is_never_edited():
    with pytest.raises(InputError, match="topic new"):
        add_words("traditional-culture", ["花旦腔"])


def test_doubtful_terms_are_named(folder):
    add_words(folder, ["比赛"])
    doubts = {(doubt.term, doubt.kind) for doubt in outline_topic(folder).doubts}
    assert doubts == {("比赛", "ambiguous"), ("曲艺", "unmatched"), ("昆曲", "unmatched"), ("戏剧", "unmatched")}


def test_a_changed_ontology_is_read_again(config):
    assert "昆曲" in terms(config)
    ontology = config.with_name("opera.ttl")
    ontology.write_text(ontology.read_text("utf-8").replace("昆曲", "豫剧"), "utf-8")
    assert "豫剧" in terms(config)


@pytest.mark.parametrize("concepts", ["", 'concepts = ["京剧"]\n'])
def test_a_merged_copy_gives_the_same_topic(config, concepts):
    config.write_text(config.read_text("utf-8").replace("[topic]\n", f"[topic]\n{concepts}"), "utf-8")
    editing.save_edits(config, [AddConcept("越剧", "戏剧"), Veto("平剧"), Weaken("脸谱"), SetWeight("曲艺", 0.4)])
    editing.save_edits(config, [AddConcept("相声"), AddConcept("锣鼓", weak=True)])
    assert (terms(config)["曲艺"].weight, terms(config)["相声"].weak, terms(config)["锣鼓"].weak) == (0.4, False, True)
    merged = editing.merge_topic(config, config.with_name("merged.owl"))
    settings = load_config(config).topic.model_copy(update={"ontologies": (merged,), "refinements": None})
    copy = load_config(config).model_copy(update={"topic": settings})
    assert {term.term: (*term[:3], term.weak) for term in load_topic(copy).terms} == {
        word: (*term[:3], term.weak) for word, term in terms(config).items()
    }
    with pytest.raises(InputError, match="exists"):
        editing.merge_topic(config, merged)
