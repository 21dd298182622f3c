// The Print button above a sheet's slips.

document.getElementById("print")?.addEventListener("click", () => print());
