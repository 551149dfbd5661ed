function highlight(agent) {
  byId("highlight").value = agent ?? "";
  for (const series of document.querySelectorAll(".series")) {
    series.classList.toggle("highlighted", Number(series.dataset.agent) === agent);
  }
}

function setUpCharts() {
  listAgents(byId("highlight"));
  byId("highlight").onchange = ({ target }) => highlight(chosenAgent(target));
  for (const chart of document.querySelectorAll(".chart")) {
    chart.onclick = ({ target }) => {
      const series = target.closest(".series");
      highlight(series && Number(series.dataset.agent));
    };
  }
}
