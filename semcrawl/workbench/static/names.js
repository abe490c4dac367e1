// What the server's codes are called, and what to do about them.

import { say } from "./language.js";

const named = (table) => (code) => (Object.hasOwn(table, code) ? say(...table[code]) : code);

// The cause in both languages, then the cure in both.
const OUTCOMES = {
  noindex: ["Asks not to be indexed", "网页要求不被收录", "The site's wish is respected.", "已遵从网站的要求。"],
  "not-found": ["Not found", "网页不存在", "Dead links are common; nothing to do.", "失效链接很常见，无需处理。"],
  "soft-404": ["Says it does not exist", "网页自称不存在", "An error page in disguise; nothing to do.", "实为错误提示页，无需处理。"],
  blocked: ["Access refused", "访问被拒绝", "The site may need a login, or bar crawlers.", "网站可能需要登录，或禁止爬虫。"],
  "rate-limited": ["Asked to slow down", "被要求降低频率", "Raise the delay, then try again.", "请加大请求间隔后重试。"],
  "client-error": ["Request rejected", "请求被退回", "Check the address in a browser.", "请在浏览器中核对网址。"],
  "server-error": ["Server error", "服务器出错", "Try again later.", "请稍后重试。"],
  "bad-redirect": ["Broken redirect", "跳转有误", "The site's fault; nothing to do.", "属网站自身问题，无需处理。"],
  "unsupported-type": ["Not a web page", "不是网页", "Images and other files are passed over.", "图片等文件会被略过。"],
  "too-large": ["Too large", "文件过大", "Raise max_body_mb in the configuration.", "可在配置文件中调高 max_body_mb。"],
  unreadable: ["Unreadable", "无法解析", "No text could be taken from it.", "未能从中提取文字。"],
  "dns-failed": ["Unknown host name", "域名无法解析", "Check the spelling and your network.", "请检查拼写和网络。"],
  "connection-failed": ["Could not connect", "无法连接", "Check your network, then try again.", "请检查网络后重试。"],
  "proxy-failed": ["Proxy failed", "代理出错", "Check your proxy settings.", "请检查代理设置。"],
  timeout: ["Timed out", "请求超时", "Try again later.", "请稍后重试。"],
  "bad-response": ["Garbled answer", "响应无效", "Try again later.", "请稍后重试。"],
  "bad-certificate": ["Bad certificate", "证书无效", "If you trust the host, set its insecure_tls.", "若信任该站点，可为其设置 insecure_tls。"],
  "old-tls": ["Outdated encryption", "加密协议过旧", "If you trust the host, set its insecure_tls.", "若信任该站点，可为其设置 insecure_tls。"],
  "private-address": ["Private address", "内网地址", "Allow its network under More settings.", "可在“更多设置”中允许该网段。"],
  "robots-denied": ["Barred by robots.txt", "robots.txt 禁止抓取", "The site's wish is respected.", "已遵从网站的要求。"],
  "robots-unreachable": ["robots.txt unreachable", "无法获取 robots.txt", "Try again later.", "请稍后重试。"],
  "worker-lost": ["A worker was lost", "工作进程中断", "It will be tried again.", "稍后会自动重试。"],
  "not-in-archive": ["Not in the archive", "存档中没有此页", "The replayed file lacks it.", "回放的存档未收录该网址。"],
};

export const outcomeName = named(OUTCOMES);
export const outcomeCure = (code) => OUTCOMES[code] && say(...OUTCOMES[code].slice(2));

export const stopReason = named({
  "frontier-empty": ["Every link has been followed. Add seeds to go on.", "所有链接均已抓取。添加种子网址即可继续。"],
  "max-pages": ["The page budget is spent. Resume with a larger one to go on.", "上次抓取的网页预算已用完。用更大的预算即可继续。"],
  "max-on-topic": ["Enough pages were found. Raise max_on_topic in the configuration to go on.", "已找到足够的网页。在配置文件中调高 max_on_topic 即可继续。"],
  "max-minutes": ["The time limit was reached. Resume to go on.", "已到时间上限。可继续抓取。"],
  "hosts-waiting": ["The remaining hosts are failing or have had their share. Resume later.", "剩余站点暂时不可用或已达上限。请稍后继续。"],
  offline: ["No server answered. Check your network, then resume.", "没有服务器响应。请检查网络后继续。"],
  stopped: ["Paused, with everything stored. Resume when you like.", "已暂停，数据均已保存。可随时继续。"],
});

const activity = named({
  starting: ["Starting…", "正在启动…"],
  running: ["Crawling", "正在抓取"],
  stopping: ["Pausing…", "正在暂停…"],
  elsewhere: ["Crawling elsewhere", "正在别处抓取"],
  unstarted: ["Not started", "尚未开始"],
  paused: ["Paused", "已暂停"],
  finished: ["Finished", "已结束"],
});

export function activityName({ activity: code, workspace }) {
  if (code !== "idle") return activity(code);
  if (!workspace.last_fetch) return activity("unstarted");
  return activity(["frontier-empty", "max-pages", "max-on-topic"].includes(workspace.stop_reason) ? "finished" : "paused");
}

export const VERDICTS = ["relevant", "irrelevant", "unsure"];
export const shownJudge = (name) => (name === "default" ? say("the unnamed judge", "未署名评判人") : name);
export const verdictName = named({
  relevant: ["Relevant", "相关"],
  irrelevant: ["Not relevant", "不相关"],
  unsure: ["Unsure", "不确定"],
  unlabelled: ["Unlabelled", "未标注"],
});

export const sourceName = named({
  keyword: ["keyword", "关键词"],
  ontology: ["ontology", "本体"],
  lexicon: ["lexicon", "同义词典"],
  vectors: ["word vectors", "词向量"],
  exclude: ["excluded", "排除词"],
});

export const fieldName = named({
  url: ["address", "网址"],
  title: ["title", "标题"],
  headings: ["headings", "小标题"],
  meta: ["description", "页面描述"],
  body: ["text", "正文"],
});

export const ontologyName = named({
  "traditional-culture": ["Traditional Chinese culture", "中国传统文化"],
  university: ["Universities", "高等院校"],
});
