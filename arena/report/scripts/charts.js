function highlight(agent) {
  byId("highlight").value = agent ?? "";
  for (const button of document.querySelectorAll(".legend button")) {
    button.setAttribute("aria-pressed", Number(button.dataset.agent) === agent);
  }
  for (const series of document.querySelectorAll(".series")) {
    const isChosen = series.classList.toggle("highlighted", Number(series.dataset.agent) === agent);
    if (isChosen) series.parentElement.append(series); // In front of the others.
  }
}

/** `onChoice` hears of each agent that the reader picks out, or of null for none. */
function setUpCharts(onChoice) {
  listAgents(byId("highlight"));
  byId("highlight").onchange = ({ target }) => onChoice(chosenAgent(target));
  for (const each of document.querySelectorAll("#search .chart, .legend button")) {
    each.onclick = ({ target }) => {
      const picked = target.closest("[data-agent]:not([aria-pressed=true])");
      onChoice(picked && Number(picked.dataset.agent));
    };
  }
}
