// Judge: draw a sample, label it from the keyboard, and see the precision.

import { fill, h, isShortcut } from "../dom.js";
import { number, say, titleOf } from "../language.js";
import { VERDICTS, shownJudge, verdictName } from "../names.js";
import { action, failure, loader } from "../parts/states.js";
import { bar, choice, field, formValues, originalButton, prose, readableUrl } from "../parts/widgets.js";
import { get, link, post, state } from "../server.js";
import { precisionReport } from "./precision.js";

const USUAL_SIZE = 100; // gives an interval of about ±10 points, or better
const KEYS = { 1: "relevant", y: "relevant", 2: "irrelevant", n: "irrelevant", 3: "unsure", u: "unsure" };

export const judgeName = () => localStorage.getItem("judge") || undefined;

function sampleForm(again, drawn) {
  const problem = h("div");
  const onsubmit = action(problem, async ({ target }) => {
    await post("sample", formValues(target));
    await drawn();
  });
  const source = (value, ...words) => choice({ type: "radio", name: "source", value, checked: value === "kept" }, ...words);
  return h(
    "form.card.stack.sample",
    { onsubmit },
    h("h2", again ? say("Draw a fresh sample", "重新抽样") : say("How good is the crawl?", "抓取结果有多准？")),
    h("p.muted", say(
      "Read a random sample and say of each page whether it is relevant. Scores are hidden, so that they cannot sway you.",
      "阅读随机抽取的样本，逐页判断是否相关。评判时不显示得分，以免影响判断。",
    )),
    h(
      "fieldset.stack",
      h("legend", say("Draw from", "抽样范围")),
      source("kept", say("The pages on topic", "切题网页"), say("Measures precision.", "用于估计准确率。")),
      source("fetched", say("All fetched pages", "全部已抓取网页"), say("Also shows what the threshold leaves out.", "还可估计阈值漏掉了多少。")),
    ),
    field(
      say("Pages", "样本量"),
      h("input", { name: "size", type: "number", min: 1, required: true, value: USUAL_SIZE }),
      say("100 pages give an interval of about ±10 points; 400, of ±5.", "100 页的误差约为 ±10 个百分点，400 页约为 ±5。"),
    ),
    problem,
    h("div.row", h(`button.${again ? "" : "primary"}`, say("Draw a sample", "抽取样本"))),
  );
}

function judgeField(changed) {
  const onchange = ({ target }) => {
    localStorage.setItem("judge", target.value.trim());
    changed();
  };
  return field(
    say("Your name (optional)", "评判人（可选）"),
    h("input", { value: judgeName(), maxlength: 60, onchange, "data-key": "judge" }),
    say("Judges with different names label the same sample separately.", "不同评判人各自独立标注同一样本。"),
  );
}

export async function judgeView(element, params, signal) {
  const settle = Boolean(params.settle);
  const given = []; // for undo
  const problem = h("div");
  let page, busy;

  // A key pressed while the next page loads is dropped: nobody can have read that page.
  async function send(url_id, verdict, done) {
    if (busy || url_id == null) return;
    busy = true;
    try {
      await post("label", { url_id, verdict, judge: judgeName(), settle });
      done();
      fill(problem);
      await show();
    } catch (error) {
      fill(problem, failure(error));
    }
    busy = false;
  }
  const label = (verdict) => send(page?.url_id, verdict, () => given.push(page.url_id));
  const undo = () => send(given.at(-1), null, () => given.pop());
  const undoButton = () => h("button.key", { onclick: undo, disabled: !given.length }, say("Undo the last label", "撤销上一个标注"), h("kbd", "Z"));

  function desk({ done, total }, measurable) {
    const key = (verdict, index) => h(`button.key.${verdict}`, { onclick: () => label(verdict) }, verdictName(verdict), h("kbd", String(index + 1)));
    const [english, chinese] = settle ? ["settled", "已裁定"] : ["labelled", "已标注"];
    return [
      h(
        "aside.card.stack",
        h("h2", say(`Is this page about ${state.name}?`, `此页与“${state.name}”相关吗？`)),
        settle && h("p", say("The judges disagree. Your answer is the last word.", "评判人意见不一，以您的裁定为准。")),
        Object.entries(page.verdicts).map(([judge, verdict]) => h("p.muted", shownJudge(judge), say(": ", "："), verdictName(verdict))),
        VERDICTS.map(key),
        undoButton(),
        problem,
        h("p.progress", { role: "status" }, bar(done / total), say(`${number(done)} of ${number(total)} ${english}`, `${chinese} ${number(done)} / ${number(total)}`)),
        measurable && h("a", { href: link("judge", { results: 1 }) }, say("See the results so far", "查看目前的结果")),
        !settle && judgeField(show),
      ),
      h("article.card.reader", { tabindex: 0 }, h("h2.title", titleOf(page)), h("p.url", readableUrl(page.url), " ", originalButton(page.url)), prose([page.text])),
    ];
  }

  const load = loader(element, async () => {
    const { progress, measurable } = await get("judge", { judge: judgeName(), settle });
    page = params.results ? null : progress?.page;
    if (page) return desk(progress, measurable);
    const drawn = () => (params.results || settle ? location.assign(link("judge")) : show());
    if (!measurable) return sampleForm(false, drawn);
    const more = progress.page && h("a.button.primary", { href: link("judge") }, say("Go on labelling", "继续标注"));
    return [
      h("aside.stack", more, given.length && undoButton(), problem, sampleForm(true, drawn), h("div.card", judgeField(show))),
      await precisionReport(),
    ];
  });

  async function show() {
    const naming = document.activeElement.dataset.key === "judge";
    await load();
    if (!naming) element.querySelector(".reader")?.focus({ preventScroll: true });
  }

  document.addEventListener("keydown", (event) => {
    if (!isShortcut(event) || event.repeat) return;
    const key = event.key.toLowerCase();
    if (key === "z") undo();
    else if (Object.hasOwn(KEYS, key)) label(KEYS[key]);
  }, { signal });
  await show();
}
