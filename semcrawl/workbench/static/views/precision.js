// What the labels say: precision with its interval, and what another threshold would give.

import { h } from "../dom.js";
import { decimal, number, percent, say } from "../language.js";
import { inOwnLanguage } from "../messages.js";
import { shownJudge } from "../names.js";
import { chart } from "../parts/chart.js";
import { notice } from "../parts/states.js";
import { card, figure, table } from "../parts/widgets.js";
import { get, link } from "../server.js";

const FIFTHS = [0, 0.2, 0.4, 0.6, 0.8, 1];
const interval = ({ low, high }) => (low == null ? "–" : `${percent(low)} – ${percent(high)}`);

function thresholdChart({ thresholds, threshold }) {
  const rows = thresholds.filter((row) => row.precision != null);
  const line = (value) => rows.map((row) => [row.threshold, value(row)]).filter(([, each]) => each != null);
  const recall = line((row) => row.recall?.value);
  return chart({
    description: say("Precision by threshold; the table below has the figures", "各阈值下的准确率，数值见下表"),
    x: { ticks: FIFTHS, format: decimal, name: say("Threshold", "阈值") },
    y: { ticks: FIFTHS, format: percent },
    series: [
      { kind: "band", name: say("95% interval", "95% 置信区间"), points: [...line((row) => row.high), ...line((row) => row.low).reverse()] },
      { kind: "rule", name: say("Present threshold", "当前阈值"), points: [[threshold, 0], [threshold, 1]] },
      { kind: "second", name: recall.length && say("Recall", "召回率"), points: recall, dots: true },
      { kind: "main", name: say("Precision", "准确率"), points: line((row) => row.precision), dots: true },
    ],
  });
}

function thresholdTable({ thresholds, threshold, recall }) {
  const header = [say("Threshold", "阈值"), say("Pages", "网页数"), say("Labelled", "已标注"), say("Precision", "准确率"), say("95% interval", "95% 置信区间")];
  const row = (each) => [
    each.threshold === threshold ? h("strong", decimal(threshold), say(" (present)", "（当前）")) : decimal(each.threshold),
    number(each.pages),
    number(each.labelled),
    percent(each.precision),
    interval(each),
    ...(recall ? [percent(each.recall?.value)] : []),
  ];
  return table(recall ? [...header, say("Recall", "召回率")] : header, thresholds.map(row));
}

export async function precisionReport() {
  const report = await get("precision");
  const better = decimal(report.recommended_threshold);
  const agreement = ({ judges, kappa }) => {
    const [first, second] = judges.map(shownJudge);
    return h("p.muted", say(`Agreement of ${first} and ${second}: κ = ${decimal(kappa)}`, `${first} 与 ${second} 的一致性：κ = ${decimal(kappa)}`));
  };
  return h(
    "div.stack.report",
    h(
      "section.card.stack",
      h(
        "div.figures",
        figure(percent(report.precision), say("precision", "准确率")),
        report.exact ? figure(say("Exact", "精确值"), say("every page was labelled", "全部网页均已标注")) : figure(interval(report), say("95% interval", "95% 置信区间")),
        report.recall && figure(percent(report.recall.value), say("recall among fetched", "已抓取网页中的召回率")),
        figure(`${number(report.labelled_kept)} / ${number(report.kept)}`, say("on-topic pages labelled", "已标注的切题网页")),
      ),
      report.unsure && h("p.muted", say(`Left out as unsure: ${number(report.unsure)}.`, `另有 ${number(report.unsure)} 页标为不确定，未计入。`)),
      report.agreement.map(agreement),
      report.warnings.map((warning) => notice(inOwnLanguage(warning))),
      h(
        "div.row",
        report.disputed && h("a.button", { href: link("judge", { settle: 1 }) }, say("Settle disagreements", "裁定分歧")),
        h("a", { href: link("pages", { label: "irrelevant" }) }, say("See the pages that were wrongly kept", "查看误收的网页")),
      ),
    ),
    card(
      say("What another threshold would give", "不同阈值下的表现"),
      report.recommended_threshold !== report.threshold && notice(
        h("span", say(`A threshold of ${better} would fit your labels better.`, `阈值取 ${better} 更符合您的标注。`)),
        h("a.button", { href: link("topic", { threshold: report.recommended_threshold }) }, say("Try it", "试一试")),
      ),
      thresholdChart(report),
      thresholdTable(report),
    ),
  );
}
