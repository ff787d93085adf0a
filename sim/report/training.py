"""The page on a training run."""

import pandas as pd

from sim.evolve.run_folder import TrainingRun
from sim.report.charts import COLOURS, line, plot
from sim.report.genome import genome_sections, listing
from sim.report.page import Chart, Page, Section

_CURVES = {"best_fitness": "best", "mean_fitness": "mean", "start_fitness": "untrained"}


def training_page(run: TrainingRun) -> Page:
    settings, result = run.settings, run.result
    facts = [f"{key} {settings[key]}" for key in ("preset", "seed") if key in settings]
    warnings = []
    if result:
        facts += [f"{result['generations']:,} generations", f"{result['games']:,} games"]
        facts.append(f"the winner's fitness is {result['best_fitness']:,.0f}")
    else:
        warnings.append("This run has not finished. The page shows its present leader.")
    sections = [_curves(pd.DataFrame(run.history))] if run.history else []
    sections += genome_sections(run.parameters, run.genome)
    sections.append(Section("Settings", tables=[listing(settings)]))
    return Page(f"Training: {settings.get('strategy', run.folder.name)}", facts, sections, warnings)


def _curves(history: pd.DataFrame) -> Section:
    runs = [rows for _, rows in history.groupby("run")]
    fitness, diversity = [], []
    for number, rows in enumerate(runs):
        name, colour = f"run {rows.run.iloc[0]}", COLOURS[number % len(COLOURS)]
        diversity.append(line(name, rows.generation, rows.diversity, colour))
        for index, (column, label) in enumerate(_CURVES.items()):
            values = rows[column].astype(float)
            if len(runs) == 1 and values.notna().any():
                fitness.append(line(label, rows.generation, values, COLOURS[index]))
            elif values.notna().any():
                dash = "dot" if index else "solid"
                fitness.append(line(f"{name} {label}", rows.generation, values, colour, dash=dash))
    spread = plot(diversity, "generation", 340, len(runs) > 1, rangemode="tozero", hoverformat=".4f")
    return Section(
        "Progress",
        "Fitness is mean profit per game. A generation's best was partly lucky, so it overstates. Diversity "
        "is the population's standard deviation, averaged over the evolved numbers.",
        charts=[Chart("Fitness", [plot(fitness, "generation", 340)]), Chart("Diversity", [spread])],
        columns=2,
    )
