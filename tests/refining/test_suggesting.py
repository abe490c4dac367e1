from semcrawl.api.arguments import opened
from semcrawl.api.crawling import crawl
from semcrawl.api.refining import rescore
from semcrawl.api.suggesting import suggest
from semcrawl.api.topics import load_topic
from semcrawl.api.words import remove_words
from semcrawl.study.refining.outcome import taught_pages
from semcrawl.topic.vectors import load_vectors


def test_labels_give_terms_to_add_and_the_cause_of_false_hits(config, folder, kept, label):
    label()
    found = suggest(folder)
    by_term = {each.term: each for each in found.suggestions}
    assert (by_term["脸谱"].action, by_term["脸谱"].confident) == ("weaken", True)
    assert all("social" in hit.url and "脸谱" in hit.snippet for hit in by_term["脸谱"].examples)
    assert by_term["非遗传承"].confident
    assert by_term["花旦"].concept == "戏曲"
    assert "unnamed" in by_term["花旦"].examples[0].url
    assert not {"用户", "如今", "球队", "戏曲"} & by_term.keys()
    assert not list(config.parent.glob("*.refinements.ttl"))
    with opened(folder) as database:
        assert len(taught_pages(database)) == found.labels == 100

    assert suggest(folder, accept=True).suggestions == found.suggestions
    assert rescore(folder).after.basis == "in-sample"
    assert kept() == {"named", "unnamed"}


def test_only_the_confident_ones_are_accepted(config, folder, label):
    label(slice(60))
    before = {term.term for term in load_topic(config).terms}
    additions = [each for each in suggest(folder, accept=True).suggestions if each.action == "add"]
    assert {term.term for term in load_topic(config).terms} - before == {e.term for e in additions if e.confident}


def test_without_labels_the_topic_itself_is_the_guide(folder):
    remove_words(folder, ["脸谱"])
    remove_words(folder, ["花旦"], veto=True)
    found = suggest(folder)
    terms = {each.term for each in found.suggestions}
    assert "老生" in terms
    assert not {"脸谱", "花旦", "球队"} & terms


def test_a_removed_suggestion_does_not_come_back(folder, label):
    label()
    suggest(folder, accept=True)
    remove_words(folder, ["花旦"])
    assert "花旦" not in {each.term for each in suggest(folder).suggestions}


def test_trained_vectors_can_be_saved_and_used_again(folder, label, tmp_path):
    label()
    suggest(folder, save_vectors=tmp_path / "words.vec")
    vectors = load_vectors(tmp_path / "words.vec")
    near, far = (vectors.matrix[vectors.rows["花旦"]] @ vectors.matrix[vectors.rows[word]] for word in ("老生", "基金"))
    assert near > far + 0.3
    assert any("like 戏曲" in each.reason for each in suggest(folder, vectors=tmp_path / "words.vec").suggestions)


def test_a_crawl_of_one_page_gives_no_suggestions(config):
    crawl(config, config.parent / "tiny", max_pages=1)
    assert suggest(config.parent / "tiny", accept=True).suggestions == []


def test_terms_accepted_without_labels_carry_no_page_until_labels_vouch_for_them(config, folder, kept, label):
    remove_words(folder, ["脸谱"])
    before = {term.term for term in load_topic(config).terms}
    suggest(folder, accept=True)
    added = [term for term in load_topic(config).terms if term.term not in before]
    assert added
    assert all(term.weak for term in added)
    rescore(folder)
    assert kept() == {"named"}
    assert not {term.term for term in added} & {each.term for each in suggest(folder).suggestions}

    label()
    suggest(folder, accept=True)
    rescore(folder)
    assert kept() == {"named", "unnamed"}
    assert {term.term for term in added} & {term.term for term in load_topic(config).terms if term.is_strong}
