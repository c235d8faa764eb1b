{
  const section = document.currentScript.parentElement;
  const one = (selector) => section.querySelector(selector);
  const all = (selector) => section.querySelectorAll(selector);
  const { width, height, start, stops } = JSON.parse(one("script").textContent);
  const input = one("input");

  const show = () => {
    const { cuts, decisions, point, rule, rates } = stops[input.value];
    const edges = [0, ...cuts, width];
    const strip = (place) => `M${edges[place]},0H${edges[place + 1]}V${height}H${edges[place]}Z`;
    all(".wrong").forEach((path, truth) => {
      const wrong = decisions.map((decision, place) => (decision === truth ? "" : strip(place)));
      path.setAttribute("d", wrong.join(""));
    });
    const inside = cuts.filter((cut) => cut > 0 && cut < width);
    one(".cuts").setAttribute("d", inside.map((cut) => `M${cut},0V${height}`).join(""));
    one(".point").setAttribute("cx", point[0]);
    one(".point").setAttribute("cy", point[1]);
    one(".condition").textContent = rule;
    all(".rates output").forEach((output, place) => (output.textContent = rates[place]));
    input.setAttribute("aria-valuetext", rule);
  };

  input.addEventListener("input", show);
  one("button").addEventListener("click", () => {
    input.value = start;
    show();
  });
  show();
  section.hidden = false;
}
