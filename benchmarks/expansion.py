"""What a lexicon adds to keywords, on Chinese news with its editors' labels: `python -m benchmarks.expansion`."""

import json
import lzma

import numpy as np

from benchmarks.testweb import SHARED
from semcrawl.records import Document
from semcrawl.settings import Keyword, TopicSettings
from semcrawl.shipped import shipped
from semcrawl.topic import build_topic

# Model-written from each class's name alone, most central word first.
KEYWORDS = {
    "headlines": {
        "finance": "基金 理财 银行 保险 期货 黄金 外汇 债券 利率 贷款",
        "realty": "房地产 楼盘 房价 楼市 住宅 别墅 开盘 户型 公寓 地产",
        "stocks": "股票 股市 大盘 股价 涨停 港股 美股 股指 上市 券商",
        "education": "教育 考试 高考 考研 招生 大学 留学 学生 学校 录取",
        "science": "科技 互联网 手机 电脑 软件 数码 相机 笔记本 网站 科学家",
        "society": "警方 男子 女子 法院 被告 抢劫 车祸 判刑 民警 诈骗",
        "politics": "总统 政府 总理 外交 选举 国会 军队 联合国 会谈 首相",
        "sports": "体育 足球 篮球 比赛 联赛 球队 运动员 冠军 教练 奥运会",
        "game": "游戏 网游 玩家 公测 内测 电竞 副本 资料片 装备 服务器",
        "entertainment": "明星 电影 电视剧 演员 导演 歌手 演唱会 票房 绯闻 专辑",
    },
    "articles": {
        "汽车": "汽车 轿车 车型 发动机 车市 新车 驾驶 油耗 变速箱 车主",
        "财经": "股票 证券 金融 银行 基金 上市公司 股东 投资者 股市 财经",
        "IT": "互联网 软件 电脑 手机 网络 芯片 通信 网站 电信 数码",
        "健康": "健康 疾病 医院 医生 治疗 患者 药物 症状 营养 保健",
        "体育": "体育 比赛 足球 篮球 联赛 球队 运动员 冠军 教练 奥运会",
        "旅游": "旅游 游客 景区 旅行社 景点 酒店 导游 度假 门票 航班",
        "教育": "教育 考试 学校 学生 高考 招生 教师 大学 考生 课程",
        "招聘": "招聘 求职 面试 简历 职场 就业 薪酬 跳槽 人才 职业",
        "文化": "文化 文学 历史 作家 小说 艺术 诗人 古代 皇帝 考古",
        "军事": "军事 军队 导弹 武器 海军 空军 作战 部队 国防 演习",
    },
}
LEXICONS = {
    "none": (),
    "shipped": tuple(shipped("lexicons").values()),
    "Cilin": (SHARED / "cilin" / "cilin-gbk-crlf.txt",),
}


def labelled(corpus: str) -> list[tuple[Document, str]]:
    if corpus == "headlines":
        lines = (SHARED / "corpus" / "thucnews-titles.tsv").read_text("utf-8").splitlines()
        return [(Document(text=title), label) for title, label in (line.split("\t") for line in lines)]
    with lzma.open(SHARED / "corpus" / "sogou-news.jsonl.xz", "rt", encoding="utf-8") as file:
        return [(Document(text=row["text"]), row["class"]) for row in map(json.loads, file)]


def figures(pages: list[tuple[Document, str]], label: str, settings: TopicSettings) -> tuple[float, float, float]:
    """Precision, recall and F1 of the pages kept at the default threshold."""
    topic = build_topic(settings)
    kept = [truth for document, truth in pages if topic.score(document).relevance >= topic.threshold]
    right, relevant = kept.count(label), sum(truth == label for _, truth in pages)
    return right / max(1, len(kept)), right / relevant, 2 * right / (len(kept) + relevant)


def main() -> None:
    print("| Corpus | Keywords | Lexicon | Precision | Recall | F1 |\n|---|---|---|---|---|---|")
    for corpus, classes in KEYWORDS.items():
        pages = labelled(corpus)
        for count in (10, 2):
            for name, lexicons in LEXICONS.items():
                rows = []
                for label, words in classes.items():
                    keywords = dict.fromkeys(words.split()[:count], Keyword())
                    rows.append(figures(pages, label, TopicSettings(keywords=keywords, lexicons=lexicons)))
                means = " | ".join(f"{mean:.3f}" for mean in np.mean(rows, axis=0))
                print(f"| {corpus} | {count} | {name} | {means} |", flush=True)


if __name__ == "__main__":
    main()
