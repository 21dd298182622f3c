// Keeps this browser's preferences on <html> as data-theme, data-deck, data-sound and data-chat.
// Any radio or checkbox with data-preference shows one and changes it.
{
  const DEFAULTS = { theme: "auto", deck: "two", sound: "on", chat: "on" };
  const chosen = document.documentElement.dataset;

  const show = () => {
    for (const input of document.querySelectorAll("[data-preference]")) {
      input.checked = input.value === chosen[input.dataset.preference];
    }
  };

  const load = () => {
    for (const [name, fallback] of Object.entries(DEFAULTS)) {
      try {
        chosen[name] = localStorage.getItem(`preference:${name}`) ?? fallback;
      } catch {
        chosen[name] ??= fallback; // Storage is blocked, so a choice lasts for this page only.
      }
    }
    show();
  };

  document.addEventListener("change", ({ target }) => {
    const name = target.dataset.preference;
    if (!name) return;
    chosen[name] = target.checked ? target.value : target.dataset.otherwise;
    show();
    try {
      localStorage.setItem(`preference:${name}`, chosen[name]);
    } catch {
      // As above.
    }
  });

  load();
  document.addEventListener("DOMContentLoaded", show);
  addEventListener("storage", load);
  addEventListener("pageshow", load);
}
