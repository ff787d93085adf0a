// Draws each chart from the JSON beside it, and again when its section's menu changes.
const config = { responsive: true, displaylogo: false, modeBarButtons: [["toImage", "resetScale2d"]] };

for (const section of document.querySelectorAll("section")) {
  const menu = section.querySelector("select");
  for (const chart of section.querySelectorAll(".chart")) {
    const figures = JSON.parse(chart.nextElementSibling.textContent);
    const draw = () => {
      const { data, layout } = figures[menu ? menu.selectedIndex : 0];
      // Lines that the reader has hidden stay hidden.
      data.forEach((trace, index) => (trace.visible = chart.data?.[index]?.visible ?? true));
      Plotly.react(chart, data, layout, config);
    };
    menu?.addEventListener("change", draw);
    draw();
  }
}
