"""What one model's tuning found, for the Run screen."""

import streamlit as st

from swarmfit.charts import tuning
from swarmfit.charts.style import MODEL_COLOURS
from swarmfit.study import findings, tables
from swarmfit.study.runs import Run
from swarmfit.study.tasks import Task
from swarmfit.words import joined
from ui import show
from ui.running import start_run
from ui.text import plain
from ui.visitor import Visitor


def show_found(visitor: Visitor, task: Task, run: Run, is_current: bool) -> None:
    report, model, target = run.report, task.key.model, task.key.target
    assert report is not None
    show.heading(f"{task.label}, {task.settings.preset}")
    with st.container(horizontal=True):
        help = "The typical error on training rows that were held out from tuning and fitting in turn."
        st.metric(
            "Validation RMSE", plain(findings.amount(run.parts["validation"].scores["rmse"], target, 3)), help=help
        )
        st.metric(
            "Evaluations", f"{report.evaluations:,}", help="Fitness values really computed. Repeats come from a memo."
        )
        st.metric("Time", f"{run.seconds:.1f} s")
    for advice in report.advice:
        st.warning(plain(advice), icon=":material/lightbulb:")
    if report.race:
        show.table(tables.race_table(report), "The kernels, ranked on validation")
    if report.correlations:
        others = dict(zip(sorted(task.data.targets), report.correlations, strict=True))
        pairs = joined(f"{name}: {others[name]:.2f}" for name in task.data.other_targets)
        st.markdown(plain(f"Learned correlation with {pairs}."))
    if report.front:
        front = tuning.pareto_front(report.front, len(report.chosen_inputs), MODEL_COLOURS[model])
        size = show.clickable_chart(
            front, f"front_{model}_{len(report.chosen_inputs)}", "Validation error against the number of inputs"
        )
        st.caption("The red point is the model shown. Click another to fit that one.")
        if size and size != len(report.chosen_inputs) and is_current:
            visitor.study = visitor.study.with_model(task.settings.model, select_inputs=int(size))
            start_run(visitor)
    if report.search:
        figure = tuning.convergence(report.search.spent, report.search.curve, report.fitness, MODEL_COLOURS[model])
        show.chart(figure, f"convergence_{model}", f"Best fitness of {task.label} as the search went on")
    if report.gains:
        show.table(tables.gain_table(report), "What each stage of tuning gained")

    found, chosen, relevance = st.tabs(["Hyperparameters", "What was chosen", "Relevance of inputs"])
    with found:
        st.dataframe(tables.found_table(report), hide_index=True, alt="The hyperparameters found")
        st.caption(findings.UNITS[task.settings.model])
    with chosen:
        show.table(tables.choice_table(report), "The model's form, beside the textbook recipe")
    with relevance:
        if report.relevance:
            show.chart(
                tuning.relevance(report.relevance, MODEL_COLOURS[model]),
                f"relevance_{model}",
                "Relevance of each input",
            )
            st.caption("From the length scales. Compare shows what each input is worth on the test rows.")
        else:
            st.caption("This model has one length scale for all inputs, so it does not rank them.")
