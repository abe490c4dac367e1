// semcrawl's own messages are English, and speak of the command line. Here are those that the workbench can meet, each
// as a pattern, its Chinese, and other English where that serves better. $1 is the pattern's first group.

import { say } from "./language.js";

const MESSAGES = [
  [/^A topic needs a name/, "请为主题起一个名称，例如“中国传统文化”。"],
  [/(\S+) is not a web address/, "“$1”不是有效的网址。请写成 https://example.org/ 的形式。", "$1 is not a web address. Write one such as https://example.org/."],
  [/has no seeds/, "还没有种子网址。请至少填写一个。", "There are no seeds. Give at least one page to start from."],
  [/must list IP addresses/, "内网网段须为 IP 地址或地址段，如 192.168.0.0/16。"],
  [/needs a keyword or an ontology|has no terms to look for/, "主题至少需要一个关键词或概念。请先添加新的，再删除这一个。", "A topic needs a keyword or a concept. Add another before you remove this one."],
  [/is in use by another semcrawl|running in this folder already/, "此文件夹正在抓取中。请先暂停，或等它结束。", "A crawl is running in this folder. Pause it, or let it end."],
  [/^(.+) holds other files, such as (.+)\. Choose/, "$1 中已有其他文件（如 $2）。请改用新的或空的文件夹。"],
  [/configuration cannot be found\. Put it in (.+) as (.+)\.$/, "找不到此次抓取的配置文件。请将它放入 $1，并命名为 $2。"],
  [/holds a crawl with the topic (.+), not (.+?)\. /, "此文件夹的主题是“$1”，配置文件中却是“$2”。请在“主题”中重新评分，或改回原名。", "This crawl's topic is $1, but its configuration now says $2. Rescore under Topic, or restore the name."],
  [/^This crawl was read from the archive (.+), which is gone/, "此次抓取的网页来自存档 $1，但该文件已不存在。请将它放回原处。", "This crawl was read from the archive $1, which is gone. Put it back to go on."],
  [/^The crawl ended unexpectedly/, "抓取意外中断。已保存的内容不受影响，请重新开始。"],
  [/the disk is full/, "磁盘已满或出现故障。已保存的内容不受影响，请腾出空间后重试。"],
  [/^(.+) cannot be (?:read|written)\. If Excel/, "无法读写 $1。若它正被其他程序打开，请先关闭；否则请检查权限。"],
  [/^This needs the (\w+) extra.*To install it: (.+)/, "此功能需要可选组件 $1。请运行：$2"],
  [/^(.+) is not a host name/, "“$1”不是站点名称。请写成 example.org 的形式。"],
  [/[Nn]o concept (?:is )?called (.+?)\. Did you mean (.+?)(?: or .*)?\?/, "没有名为“$1”的概念。是否要找“$2”？"],
  [/[Nn]o concept (?:is )?called (.+?)\.(?: |$)/, "没有名为“$1”的概念。可在“主题”中查看全部概念。", "No concept is called $1. The Topic view lists them all."],
  [/^Several concepts are called (.+)\. Name one of: (.+)/, "有多个概念都叫“$1”。请填写其中之一：$2"],
  [/^(.+) is a concept already/, "“$1”已经是概念了。可以移动它、调整权重或添加别名。"],
  [/^(.+) cannot go under (.+), which/, "不能把“$1”移到“$2”之下：后者是它自己或它的下位概念。"],
  [/cannot be a name\..* 1 to (\d+)/, "名称须为 1 到 $1 个字符的词语。"],
  [/^(.+) is not vetoed/, "“$1”是在本体文件中否决的，请在该文件中修改。"],
  [/^This concept is no longer/, "此概念已不在主题中。请刷新页面。"],
  [/^(.+) has changed since that save/, "$1 在那次保存之后又有改动，因此未作撤销。"],
  [/^Names in the ontology that are everyday words \((.+)\)/, "本体中的日常用词（$1）只能作为辅助证据，不能单独使网页入选。如有需要，请将其添加为关键词。", "Everyday words in the ontology ($1) can support a page, but not carry it. To let one carry a page, add it as a keyword."],
  [/^Keywords that are vetoed in the refinements, and so not used: (.+)\./, "关键词“$1”已被否决，因此不参与评分。"],
  [/^“(.+)” is both a keyword and excluded/, "“$1”既是关键词又是排除词，现按排除词处理。"],
  [/^The model learned for version/, "此前从标注中学到的模型将不再适用。如需重新训练，请运行：semcrawl rescore DIR --learn"],
  [/^This crawl has no page with the number/, "没有这个网页。请从列表中选择。"],
  [/^There are no \w+ pages to sample/, "没有可供抽样的网页。请继续抓取，或改从全部已抓取网页中抽样。", "There are no such pages to sample. Crawl further, or draw from all fetched pages."],
  [/^A sample of \d+ cannot reach all (\d+) strata/, "样本太小，请至少抽取 $1 页。", "That sample is too small. Draw at least $1 pages."],
  [/^A judge's name needs/, "评判人的名字须为 1 到 60 个字符。"],
  [/^These labels were used for tuning/, "这些标注曾用于调整主题，或主题在标注之后有过改动，结果可能偏高。发表前请重新抽样。"],
  [/represent the pages: ([\d,]+) of the ([\d,]+) kept/, "现有标注已不能代表全部网页：$2 个切题网页中有 $1 个不在已标注的样本范围内，置信区间已相应放宽。请完成标注或重新抽样。"],
  [/so recall is unknown/, "现有标注不能代表全部已抓取网页，无法估计召回率。请重新抽样。"],
  [/^Sample (\d+) has labels for ([\d,]+) of its ([\d,]+)/, "第 $1 个样本共 $3 页，已标注 $2 页。只要其余网页不是因为难以判断而跳过的，结果仍然有效。"],
  [/^The judges disagree on ([\d,]+)/, "评判人对 $1 个网页意见不一，裁定之前按“不确定”处理。", "The judges disagree on $1 of the pages, which count as unsure until you settle them."],
  [/^No kept page has a definite label/, "切题网页中还没有明确的标注。请从切题网页中抽样。", "No page on topic has a definite label. Draw a sample from the pages on topic."],
];

export function inOwnLanguage(message) {
  for (const [pattern, chinese, english] of MESSAGES) {
    const found = message.match(pattern);
    const filled = (text) => text.replace(/\$(\d)/g, (_, group) => found[group]);
    if (found) return say(english ? filled(english) : message, filled(chinese));
  }
  return say(message, `请按以下英文说明处理：${message}`);
}
