"""Finds the words in labels and IRIs, and leaves out the junk: numbering, dates, identifiers and sentences."""

import re
from enum import IntEnum
from functools import lru_cache
from urllib.parse import unquote

from semcrawl.text import HAN
from semcrawl.topic.ontology.model import WEAK_LABEL, Literal


class Role(IntEnum):
    """How a property names its subject, from the best name down."""

    PREFERRED = 0
    LABEL = 1
    ALIAS = 2
    ALIAS_LIST = 3  # a home-made property, often filled as "甲、乙"
    WEAK = 4


# By local name, in lower case and without separators, since people coin these in their own namespaces.
_ROLES = {
    name: role
    for role, names in {
        Role.PREFERRED: "preflabel preferredlabel preferredname preferredterm",
        Role.LABEL: "label name namezh zhname namecn cnname chinesename labelzh nameen enname englishname "
        "名称 名字 姓名 中文名 中文名称 英文名 英文名称 正名 名稱",
        Role.ALIAS: "altlabel hiddenlabel hasexactsynonym alternatename alternative iao0000118",
        Role.ALIAS_LIST: "alias aliases hasalias synonym synonyms hassynonym altname othername abbreviation acronym "
        "别名 别称 又名 又称 亦称 俗称 俗名 简称 全称 旧称 古称 异名 同义词 化名 笔名 艺名 原名 本名 "
        "曾用名 別名 別稱 簡稱 又稱",
        Role.WEAK: "hasrelatedsynonym hasbroadsynonym hasnarrowsynonym nick nickname 字 号 别号 號",
    }.items()
    for name in names.split()
}

LONGEST_NAME = 80  # anything longer is a description
_LONGEST_IN_IRI = 16  # Han characters; longer ones are phrases that no page repeats

_CHINESE = ("zh", "cmn", "yue", "lzh", "cn", "zho", "chi")
_DATE = re.compile(
    r"(?:公元前?|前)?(?:(?:\d{1,4}|[〇零一二三四五六七八九]{4})(?:年代?|世纪)(?:\d\d?月)?|\d\d?月)(?:\d\d?[日号])?"
    r"|\d{4}(?:[-/.]\d\d?){0,2}(?:T.*)?"
)
_NUMBERING = re.compile(r"\A(?:0\d*(?:[.-]\d+)*[\s_.、-]+|\d+(?:[.-]\d+)*[_.、]\s*)(?=\D)")
_QUALIFIER = re.compile(r"(?<=.)[\s_]*[(（][^()（）]*[)）]\Z")
_TITLE = re.compile(r"\A[《“「\"]([^《》“”「」\"]+)[》”」\"]\Z")
_SENTENCE = re.compile(r"[，。；：！？,;!?]")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_-]+")
_PLACEHOLDERS = {"无", "暂无", "不详", "未知", "none", "null", "n/a", "thing"}


def local_name(iri: str) -> str:
    iri = iri.rstrip("/#")
    return unquote(iri[max(iri.rfind("#"), iri.rfind("/")) + 1 :].rpartition(":")[2])


@lru_cache(maxsize=4096)
def property_key(iri: str) -> str:
    return re.sub(r"[-_ ]", "", local_name(iri).lower())


def role_of(predicate: str) -> Role | None:
    return Role.WEAK if predicate == WEAK_LABEL else _ROLES.get(property_key(predicate))


def language_of(literal: Literal) -> str:
    """ "zh", "en", or nothing for other languages. Japanese in Han characters is not Chinese."""
    primary = literal.language.partition("-")[0]
    if primary in _CHINESE:
        return "en" if "latn" in literal.language or "pinyin" in literal.language else "zh"
    # Protégé tags every new label with the language of the last one, so Chinese is often tagged as English.
    if primary in ("", "en", "und"):
        return "zh" if HAN.search(literal.text) else "en"
    return ""


def names_in_literal(literal: Literal, role: Role) -> list[str]:
    parts = re.split(r"[、，,；;|]", literal.text) if role is Role.ALIAS_LIST else [literal.text]
    # A number is a name, as 985 is, only where someone gave it a language.
    return [name for name in map(_clean, parts) if name and (literal.language or not name.isdigit())]


def names_in_iri(iri: str) -> list[str]:
    """The name that an IRI holds, and after it any further parts, as in 000-100-豫-坤下震上-16."""
    local = local_name(iri)
    if len(local) > LONGEST_NAME:
        return []
    if not HAN.search(local):
        words = _WORD_START.sub(" ", _NUMBERING.sub("", local)).strip()
        is_words = words.replace(" ", "").isalpha() and len(words) > 1
        return [words] if is_words and words.lower() not in _PLACEHOLDERS else []
    if _SENTENCE.search(local):
        return []
    parts = [part for part in re.split(r"[-_\s]+", local) if part]
    worded = [part for part in parts if not re.fullmatch(r"[A-Za-z]?[\d.]+", part)]
    if len(worded) == len(parts):
        worded = [_QUALIFIER.sub("", local).replace("_", "")]
    return [name for name in map(_clean, worded) if name and len(HAN.findall(name)) <= _LONGEST_IN_IRI]


def _clean(text: str) -> str:
    name = " ".join(text.split())
    if len(name) > LONGEST_NAME or not name.isprintable():
        return ""
    if not name.isalpha():
        if _DATE.fullmatch(name):
            return ""
        name = _TITLE.sub(r"\1", _QUALIFIER.sub("", _NUMBERING.sub("", name)))
        if "。" in name or "://" in name or not any(character.isalnum() for character in name):
            return ""
    return "" if name.lower() in _PLACEHOLDERS or _DATE.fullmatch(name) else name
