// This page answers a post. Once its entry in the history is a plain one, Reload and Back do not post again.
history.replaceState(null, "", document.getElementById("own-bots").href);
