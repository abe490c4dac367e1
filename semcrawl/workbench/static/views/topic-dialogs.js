// The preview of a draft, and suggested terms.

import { fill, h } from "../dom.js";
import { decimal, joined, number, pageCount, say, titleOf } from "../language.js";
import { inOwnLanguage } from "../messages.js";
import { action, empty, loader, loading, notice } from "../parts/states.js";
import { dialog, figure } from "../parts/widgets.js";
import { link, post } from "../server.js";

const TERMS_SHOWN = 20;

function side(kind, title, { count, pages }, terms, termsTitle) {
  const line = (page) => h(
    "li",
    h("span.score", `${decimal(page.before)} → ${decimal(page.after)}`),
    h("a", { href: link("pages", { scope: "all", page: page.url_id }), target: "_blank" }, titleOf(page)),
  );
  const unlisted = number(count - pages.length);
  return h(
    `section.${kind}`,
    h("h3", title),
    terms.length && h("p.muted", termsTitle, joined(terms.slice(0, TERMS_SHOWN)), terms.length > TERMS_SHOWN && "…"),
    count ? h("ul.titles", pages.map(line)) : h("p.muted", say("No page.", "没有网页。")),
    count > pages.length && h("small", say(`And ${unlisted} more.`, `另有 ${unlisted} 页。`)),
  );
}

export function previewDialog(steps, saveText, save) {
  const [body, problem] = [h("div.stack", loading(say("Scoring the pages that could change…", "正在为可能变动的网页评分…"))), h("div")];
  const element = dialog(say("What would change", "预览变化"), body);
  loader(body, async () => {
    const { shift, added, removed, notes } = await post("topic/preview", { steps });
    const onclick = action(problem, () => save().then(() => element.close()));
    return [
      h(
        "div.figures",
        figure(`${number(shift.before)} → ${number(shift.after)}`, say("on topic", "切题网页")),
        figure(number(shift.came_in.count), say("come in", "新增")),
        figure(number(shift.went_out.count), say("go out", "移出")),
      ),
      h(
        "div.sides",
        side("came-in", say("Pages that come in", "新增的网页"), shift.came_in, added, say("New terms: ", "新增词语：")),
        side("went-out", say("Pages that go out", "移出的网页"), shift.went_out, removed, say("Dropped terms: ", "移除词语：")),
      ),
      notes.map((note) => notice(inOwnLanguage(note))),
      problem,
      h("div.row", h("button.primary", { onclick }, saveText), h("button", { onclick: () => element.close() }, say("Keep editing", "继续编辑"))),
    ];
  })();
}

function advice({ action: kind, concept, pages, weak }) {
  const on = say(`on ${pageCount(pages)}`, `见于 ${pageCount(pages)}`);
  const role = weak ? say(" · it would only support a page", " · 仅作辅助证据") : "";
  if (kind === "add") return say(`Add${concept ? ` under ${concept}` : ""} · ${on}${role}`, `建议添加${concept ? `到“${concept}”之下` : ""} · ${on}${role}`);
  if (kind === "drop") return say(`Veto: it brings false hits · ${on}`, `建议否决：它带来了误收 · ${on}`);
  return say(`Weaken: alone, it brings false hits · ${on}`, `建议弱化：单独出现时会带来误收 · ${on}`);
}

/** `suggested` is a promise of the list. `accept(steps)` drafts one, and fails if the topic refuses it. */
export function suggestionsDialog(suggested, isDrafted, accept) {
  const body = h("div", loading(say("Reading the pages for terms… On a large crawl this takes a minute.", "正在从网页中寻找词语……网页较多时约需一分钟。")));
  dialog(say("Suggestions", "建议"), body);
  function line({ suggestion, steps }) {
    const problem = h("div");
    const onclick = action(problem, async () => {
      if (!isDrafted(steps)) await accept(steps);
      marked();
    });
    const button = h("button", { onclick });
    const marked = () => {
      button.ariaPressed = String(isDrafted(steps));
      return fill(button, isDrafted(steps) ? say("Accepted ✓", "已采纳 ✓") : say("Accept", "采纳"));
    };
    return h(
      "li",
      h("div", h("strong", suggestion.term), h("span.muted", advice(suggestion)), suggestion.examples.slice(0, 2).map(({ snippet }) => h("small", `…${snippet}…`)), problem),
      marked(),
    );
  }
  loader(body, async () => {
    const found = await suggested;
    const hint = say("What you accept joins your unsaved changes, to preview before you save.", "采纳的建议会加入未保存的修改，可预览后再保存。");
    if (found.length) return [h("p.muted", hint), h("ul.suggestions", found.map(line))];
    return empty(say("Nothing to suggest yet", "暂无建议"), say("Crawl more pages, or label a sample under Judge.", "请抓取更多网页，或在“评判”中标注一批样本。"));
  })();
}
