// Topic: the tree of concepts, an editor beside it, and the unsaved steps below.

import { fill, h, isShortcut } from "../dom.js";
import { number, pageCount, say } from "../language.js";
import { action, failure, loader, toast } from "../parts/states.js";
import { conceptTree, linkConcepts } from "../parts/tree.js";
import { choice } from "../parts/widgets.js";
import { get, link, post, refreshState, state, stateEvents } from "../server.js";
import { previewDialog, suggestionsDialog } from "./topic-dialogs.js";
import { conceptEditor, wholeTopicEditor } from "./topic-forms.js";

function stepName(step) {
  const word = step.about ?? step.alias ?? step.label ?? step.word ?? step.threshold;
  const [english, chinese] = {
    AddConcept: ["added", "添加"], RemoveConcept: ["removed", "删除"], MoveConcept: ["moved", "移动"], SetWeight: ["weighted", "调整权重"],
    AddAlias: ["added the alias", "添加别名"], RemoveAlias: ["removed the alias", "删除别名"],
    Veto: ["vetoed", "否决"], Weaken: ["weakened", "弱化"], Unveto: ["allowed", "恢复"],
    keywords: ["changed the keyword", "修改关键词"], exclude: ["changed the exclusion of", "修改排除词"], threshold: ["set the threshold to", "阈值设为"],
  }[step.edit ?? Object.keys(step)[0]];
  return say(`${english} ${word}`, `${chinese} ${word}`);
}

export async function topicView(element, params, signal) {
  // The draft is a list of changes, each a list of steps. It outlives the tab.
  const storageKey = `draft ${state.workspace.folder}`;
  let draft = JSON.parse(localStorage.getItem(storageKey)) ?? [];
  let [topic, concepts, counts, chosen, queue] = [null, null, new Map(), null, Promise.resolve()];
  let suggested; // slow to find, so kept until the saved topic changes
  const [editor, problem, footer] = [h("section.card.editor"), h("div"), h("footer.card.row")];
  const canRescore = () => Boolean(state.workspace.last_fetch) && state.activity === "idle";
  const chosenNode = () => concepts.nodes.find(({ id }) => id === chosen);

  const showEditor = loader(editor, async () => {
    const node = chosenNode();
    if (!node) return wholeTopicEditor(topic, change);
    const concept = await post("topic/concept", { steps: draft.flat(), id: node.id });
    return conceptEditor(concept, counts.get(node.label), (...steps) => (
      change(...steps.map((step) => (step.alias || step.label || step.word ? step : { ...step, about: node.label })))
    ));
  });
  function choose(id) {
    chosen = id;
    fill(problem);
    showEditor();
  }
  const tree = conceptTree(choose);

  /** Drafts are tried one at a time, and one that the topic refuses leaves all as it was. */
  function adopt(next) {
    const turn = queue.then(async () => {
      const changes = next(draft);
      footer.setAttribute("aria-busy", "true");
      topic = await post("topic/tree", { steps: changes.flat() }).finally(() => footer.removeAttribute("aria-busy"));
      localStorage.setItem(storageKey, JSON.stringify((draft = changes)));
      concepts = linkConcepts(topic);
      tree.show(concepts, chosen);
      fill(problem);
      drawFooter();
      await showEditor();
      if (document.activeElement === document.body) editor.querySelector("form input")?.focus({ preventScroll: true });
    });
    queue = turn.catch(() => {});
    return turn;
  }
  const attempt = (next) => adopt(next).catch((error) => fill(problem, failure(error)));
  const change = (...steps) => steps.length && attempt((changes) => [...changes, steps]);
  const undo = () => attempt((changes) => changes.slice(0, -1));

  async function recount() {
    tree.count((counts = new Map(await get("topic/counts"))));
  }

  async function rescore() {
    suggested = null;
    if (canRescore()) {
      toast(say("Rescoring the stored pages…", "正在为已存网页重新评分…"));
      const { came_in, went_out, after } = await post("topic/rescore");
      const [gained, lost] = [number(came_in.count), number(went_out.count)];
      toast(say(`Rescored: ${pageCount(after)} on topic; ${gained} came in and ${lost} went out.`, `已重新评分：${pageCount(after)}切题，新增 ${gained}，移出 ${lost}。`));
      await Promise.all([recount(), refreshState()]);
    } else toast(say("Saved. It applies when the crawl next starts.", "已保存，将在下次开始抓取时生效。"));
    await adopt((changes) => changes);
  }

  async function save() {
    await queue;
    await post("topic/save", { steps: draft.flat() });
    await adopt(() => []);
    await rescore();
  }

  function drawFooter() {
    const button = (kind, key, work, text) => h(`button.${kind}`, { onclick: action(problem, work), "data-key": key }, text);
    const saveText = canRescore() ? say("Save and rescore", "保存并重新评分") : say("Save", "保存");
    if (draft.length) {
      const last = stepName(draft.at(-1).at(-1));
      return fill(
        footer,
        h("p", { role: "status" }, h("strong", say(`Unsaved changes: ${draft.length}`, `${draft.length} 项修改未保存`)), h("span.muted", say(`Last: ${last}`, `最近一项：${last}`))),
        button("quiet", "discard", () => adopt(() => []), say("Discard all", "全部放弃")),
        button("", "undo", undo, say("Undo", "撤销")),
        state.workspace.last_fetch && button("", "preview", () => previewDialog(draft.flat(), saveText, save), say("Preview", "预览")),
        button("primary", "save", save, saveText),
      );
    }
    const stale = canRescore()
      ? say("The topic has changed since the pages were scored.", "主题已有改动，网页尚未重新评分。")
      : say("The running crawl uses the earlier topic. Pause and resume it to apply this one.", "正在进行的抓取仍使用旧主题。暂停后继续即可生效。");
    fill(
      footer,
      h("p.muted", { role: "status" }, topic.stale ? stale : say("All is saved. Changes gather here, to preview before you save.", "没有未保存的修改。修改会先暂存于此，可预览后再保存。")),
      topic.saves && button("", "undo", () => post("topic/undo").then(rescore), say("Undo the last save", "撤销上次保存")),
      topic.stale && canRescore() && button("primary", "save", rescore, say("Rescore", "重新评分")),
    );
  }

  const filter = () => concepts && tree.filter(finder.value, gaps.control.checked, chosen);
  const findText = say("Find a concept or alias", "查找概念或别名");
  const finder = h("input", { type: "search", placeholder: findText, "aria-label": findText, oninput: filter });
  const gaps = choice({ type: "checkbox", onchange: filter }, say("Only gaps", "只看空白"));
  const showWhole = () => {
    choose(null);
    tree.show(concepts, null);
  };
  function suggest() {
    suggested ??= post("topic/suggestions");
    suggested.catch(() => (suggested = null));
    const isDrafted = (steps) => draft.some((drafted) => JSON.stringify(drafted) === JSON.stringify(steps));
    suggestionsDialog(suggested, isDrafted, (steps) => adopt((changes) => [...changes, steps]));
  }
  const browser = h(
    "section.card.concepts",
    h(
      "div.row",
      h("button", { onclick: showWhole }, say("Keywords and threshold", "关键词与阈值")),
      state.workspace.last_fetch && h("button", { onclick: suggest }, say("Suggestions", "建议")),
    ),
    finder,
    state.workspace.last_fetch && h("div.row.columns", gaps, h("small", say("Pages on topic", "切题网页数"))),
    tree.element,
  );

  const counted = recount().catch((error) => fill(problem, failure(error)));
  await adopt((changes) => changes).catch(async (error) => {
    if (!draft.length) throw error;
    await adopt(() => []); // the files have changed beneath the draft
    fill(problem, failure(new Error(say("Your unsaved changes no longer fit the topic, and were dropped. ", "未保存的修改已不适用于当前主题，已被放弃。") + error.message)));
  });
  fill(element, browser, h("div.stack", problem, editor), footer);
  if (params.threshold) {
    history.replaceState(null, "", link("topic"));
    change({ threshold: Number(params.threshold) });
  }
  let activity = state.activity;
  stateEvents.addEventListener("change", () => {
    if (activity !== (activity = state.activity)) attempt((changes) => changes).then(recount);
  }, { signal });
  document.addEventListener("keydown", (event) => {
    const typing = event.target.closest("dialog") || event.target.value;
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing) undo();
    else if (event.key === "/" && isShortcut(event)) finder.select();
    else return;
    event.preventDefault();
  }, { signal });
  await counted;
}
