const form = document.querySelector(".filters");
if (form) {
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
  const items = [...document.querySelectorAll(".item")].map((node) => ({ node, text: fold(node.textContent) }));
  const search = form.querySelector("input");
  const choices = [...form.querySelectorAll("select")];
  const apply = () => {
    const wanted = fold(search.value.trim());
    let shown = 0;
    for (const { node, text } of items) {
      node.hidden = !text.includes(wanted) || choices.some((c) => c.value && node.dataset[c.name] !== c.value);
      shown += !node.hidden;
    }
    form.querySelector("output").value = `${shown} / ${items.length}`;
    document.querySelector(".items").scrollTop = 0;
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const link of document.querySelectorAll("a[data-case]")) {
    link.addEventListener("click", () => {
      form.reset();
      search.value = link.dataset.case;
      apply();
    });
  }
  apply();
}
