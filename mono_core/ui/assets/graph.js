// Shows the SVG that the server drew, and reports which node was clicked.

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".graph");
  const focused = parentElement.activeElement?.dataset?.node;
  frame.innerHTML = data.svg;
  frame.tabIndex = frame.scrollWidth > frame.clientWidth ? 0 : -1;
  const arrows = [...frame.querySelectorAll("[data-ends]")];

  for (const node of frame.querySelectorAll("[data-node]")) {
    const own = node.dataset.node;
    node.onmouseenter = () =>
      arrows.forEach((a) => a.classList.add(a.dataset.ends.split(" ").includes(own) ? "near" : "far"));
    node.onmouseleave = () => arrows.forEach((a) => a.classList.remove("near", "far"));
    if (!node.hasAttribute("tabindex")) continue;
    node.onclick = () => setTriggerValue("clicked", Number(own));
    node.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      node.onclick();
    };
    if (own === focused) node.focus({ preventScroll: true });
  }
}
