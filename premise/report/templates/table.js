// Brings each <table class="sortable"> to life. An entry is a <tbody>: a row, and perhaps a
// hidden <tr class="detail"> that a click on the row opens.
//   Sorting:   a <th> that holds a <button>; cells sort by data-value, else by their text.
//   Filtering: an <input> or <select> with data-filter="TABLE_ID". An input searches the
//              entry's data-search, else its row; a select's value is a class of the entry.
//   Counting:  an <output for="TABLE_ID">.
for (const table of document.querySelectorAll("table.sortable")) {
  const entries = [...table.tBodies];
  const headers = [...table.tHead.rows[0].cells];
  const filters = [...document.querySelectorAll(`[data-filter="${table.id}"]`)];
  const counter = document.querySelector(`output[for="${table.id}"]`);

  const sortBy = (header) => {
    const numeric = header.classList.contains("number");
    const sorted = header.getAttribute("aria-sort");
    const descending = sorted ? sorted === "ascending" : numeric && !("lowFirst" in header.dataset);
    const value = (entry) => {
      const cell = entry.rows[0].cells[header.cellIndex];
      return cell.dataset.value ?? cell.textContent.trim();
    };
    const compare = (a, b) =>
      numeric ? (Number(value(a)) || 0) - (Number(value(b)) || 0) : value(a).localeCompare(value(b));
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    table.append(...[...entries].sort((a, b) => (descending ? compare(b, a) : compare(a, b))));
  };

  const passes = (entry, control) => {
    if (control.tagName === "SELECT") return !control.value || entry.classList.contains(control.value);
    const text = (entry.dataset.search ?? entry.rows[0].textContent).toLowerCase();
    return control.value.toLowerCase().split(/\s+/).every((word) => text.includes(word));
  };

  const filter = () => {
    entries.forEach((entry) => (entry.hidden = !filters.every((control) => passes(entry, control))));
    if (counter) counter.value = `${entries.filter((entry) => !entry.hidden).length} of ${entries.length} shown`;
  };

  const setOpen = (entry, open) => {
    entry.querySelector(".detail").hidden = !open;
    entry.querySelector("[aria-expanded]")?.setAttribute("aria-expanded", open);
  };

  headers.forEach((header) => header.querySelector("button")?.addEventListener("click", () => sortBy(header)));
  filters.forEach((control) => control.addEventListener("input", filter));
  for (const entry of entries.filter((entry) => entry.querySelector(".detail"))) {
    entry.rows[0].addEventListener("click", () => setOpen(entry, entry.querySelector(".detail").hidden));
    // A plain link to #id would leave the page inside a notebook's frame.
    document.querySelector(`[data-opens="${entry.id}"]`)?.addEventListener("click", () => {
      filters.forEach((control) => (control.value = ""));
      filter();
      setOpen(entry, true);
      entry.scrollIntoView({ block: "center" });
    });
  }
  filter();
}
