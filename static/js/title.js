// The tab's title. Several scripts have something to put before the page's own, and none may wipe out another's.

let own = document.title;
const leads = { turns: "", page: "" };

/** `who` is "turns" for the correspondence matches that wait, or "page" for this page's own news. "" takes it away. */
export function leadTitle(who, words) {
  leads[who] = words;
  // A tab has room for few letters. When both have news, the page's comes first but for the number in brackets.
  const count = leads.turns.match(/^\(\d+\) /)?.[0] ?? "";
  document.title = [leads.page ? count + leads.page : leads.turns, own].filter(Boolean).join(" · ");
}

/** For a page whose own title has changed. */
export function renameTitle(words) {
  own = words;
  leadTitle("page", leads.page);
}
