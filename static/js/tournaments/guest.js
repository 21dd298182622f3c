// A private site's profiles are closed to a tournament's guests, so names are no links for them. The server cannot
// leave the links out: standings and seats are drawn once for all who watch.
function unlinkNames() {
  for (const link of document.querySelectorAll('a[href^="/players/"]')) link.removeAttribute("href");
}

unlinkNames();
new MutationObserver(unlinkNames).observe(document.body, { subtree: true, childList: true, attributeFilter: ["href"] });
