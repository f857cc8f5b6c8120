// Sorting and filtering the class. The choice is kept while the teacher visits other pages.

const choice = { words: "", state: "", column: 0, sign: 1 };
const collator = new Intl.Collator(undefined, { numeric: true });

export function startPeople(table) {
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const filter = document.getElementById("filter");
  const show = document.getElementById("show");

  function narrow() {
    choice.words = filter.value;
    choice.state = show.value;
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = row.textContent.toLowerCase();
      row.hidden = !(row.dataset.state.includes(show.value) && words.every((w) => text.includes(w)));
    }
    const count = rows.filter((row) => !row.hidden).length;
    document.getElementById("shown").textContent = `${count} of ${rows.length}`;
  }

  function sort() {
    const { column, sign } = choice;
    const text = (row) => row.cells[column].textContent.trim();
    const compare = headings[column].matches(".number")
      ? (a, b) => Number(text(a) || -1) - Number(text(b) || -1)
      : (a, b) => collator.compare(text(a), text(b));
    table.tBodies[0].append(...[...rows].sort((a, b) => sign * compare(a, b)));
    for (const heading of headings) heading.ariaSort = null;
    headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  }

  headings.forEach((heading, column) => {
    heading.querySelector("button").onclick = () => {
      choice.sign = choice.column === column ? -choice.sign : 1;
      choice.column = column;
      sort();
    };
  });
  filter.value = choice.words;
  show.value = choice.state;
  filter.oninput = show.onchange = narrow;
  filter.onkeydown = (event) => {
    if (event.key === "Enter") table.querySelector("tbody tr:not([hidden]) a")?.click();
  };
  narrow();
  sort();
}
