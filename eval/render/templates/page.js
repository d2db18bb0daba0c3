const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
root.classList.add("scripted");

document.querySelector("#theme").addEventListener("click", () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
});

// Paper can neither follow a link nor open a fold.
let undo = [];
addEventListener("beforeprint", () => {
  for (const link of all("a[href]")) {
    const href = link.getAttribute("href");
    link.removeAttribute("href");
    undo.push(() => link.setAttribute("href", href));
  }
  for (const fold of all("details.fold:not([open])")) {
    fold.open = true;
    undo.push(() => (fold.open = false));
  }
});
addEventListener("afterprint", () => undo.splice(0).forEach((step) => step()));

const form = document.querySelector(".filters");
if (form) {
  const AT_FIRST = 30;
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
  const items = all(".item").map((node) => ({ node }));
  const fields = all("[name]", form);
  const more = document.querySelector("#more");
  const target = () => document.getElementById(location.hash.slice(1));

  // The filter is kept in the history entry, and both the form and the list are drawn from it.
  const draw = (filter) => {
    const words = fold((filter.text ?? "").trim());
    const fits = (item) =>
      (!filter.mark || item.node.dataset.mark.split(" ").includes(filter.mark)) &&
      ["kind", "category"].every((name) => !filter[name] || item.node.dataset[name] === filter[name]) &&
      (!words || (item.text ??= fold(item.node.textContent)).includes(words));
    const wanted = target()?.closest(".item");
    let found = 0;
    let waiting = 0;
    for (const item of items) {
      const fitting = fits(item);
      found += fitting;
      const later = fitting && found > AT_FIRST && !filter.whole && item.node !== wanted;
      waiting += later;
      item.node.classList.toggle("away", !fitting || later);
    }
    for (const field of fields) if (field.value !== (filter[field.name] ?? "")) field.value = filter[field.name] ?? "";
    form.querySelector("output").value = `${found} / ${items.length}`;
    more.hidden = !waiting;
    document.querySelector("#nothing").hidden = found > 0;
  };
  const inForm = () => Object.fromEntries(fields.map((field) => [field.name, field.value]));
  const keep = (filter) => {
    draw(filter);
    history.replaceState(filter, "");
  };
  const arrive = () => {
    const item = target()?.closest(".item");
    if (history.state) return draw(history.state);
    // A new entry: a link to a case clears the filter, and any other link keeps it.
    keep(item ? {} : inForm());
    if (item) {
      item.open = true;
      target().scrollIntoView();
    }
  };

  form.addEventListener("input", () => keep(inForm()));
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => keep({ ...inForm(), whole: true }));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-filter]");
    if (!link) return;
    event.preventDefault();
    history.pushState({ [link.dataset.filter]: link.dataset.value }, "", link.getAttribute("href"));
    arrive();
    target().scrollIntoView();
  });
  addEventListener("popstate", arrive);
  addEventListener("pageshow", arrive);
  arrive();
}
