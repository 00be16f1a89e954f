"""What one model's tuning found, for the Run screen."""

from collections.abc import Collection

import streamlit as st

from swarmfit.notes import Note, sentences
from swarmfit.present import findings, tables, terms
from swarmfit.present.charts import tuning
from swarmfit.present.charts.style import MODEL_COLOURS
from swarmfit.search.objectives import FITNESSES
from swarmfit.study.runs import ModelRun
from swarmfit.study.tasks import ModelTask
from swarmfit.tuning.report import Report
from swarmfit.words import joined
from ui.state.visitor import Visitor
from ui.widgets import show
from ui.widgets.running import start_run
from ui.widgets.text import plain


def show_found(
    visitor: Visitor, task: ModelTask, run: ModelRun, said_already: Collection[Note], is_current: bool
) -> None:
    report, model, target = run.report, task.method, task.target
    assert report is not None
    title = f"{task.label}, {task.settings.preset}" + (", stopped early" if run.cancelled else "")
    show.heading(title, help=terms.MODELS[task.settings.model])
    with st.container(horizontal=True):
        error = plain(findings.amount(run.parts["validation"].scores["rmse"], target, 3))
        help = "The typical error on training rows that were held out from tuning and fitting in turn."
        st.metric("Validation RMSE", error, help=help)
        st.metric("Evaluations", f"{report.evaluations:,}", help="How often a setting of the parameters was scored.")
        st.metric("Time", f"{run.seconds:.1f} s")
    for advice in sentences(report.advice):
        st.warning(plain(advice), icon=":material/lightbulb:")

    if report.race:
        show.table(tables.race_table(report), "The kernels, ranked on validation")
    if report.correlations:
        pairs = joined(f"{name}: {report.correlations[name]:.2f}" for name in task.data.other_targets)
        st.markdown(plain(f"Learned correlation with {pairs}."))
    if report.front:
        _front(visitor, task, report, is_current)
    kind = FITNESSES[task.settings.chosen("fitness")]
    fitness = kind.label + (", in decades" if kind.loss and any(n.kind == "in_decades" for n in run.notes) else "")
    figure = tuning.convergence(report.search.spent, report.search.curve, fitness, MODEL_COLOURS[model])
    show.chart(figure, f"convergence_{model}", f"Best fitness of {task.label} as the search went on")
    st.caption("The best score so far. Lower is better.", help=terms.FITNESS)
    if task.settings.model == "gpr" and task.settings.preset != "classic":
        st.caption(terms.SWARM)
    _details(task, report)
    show.notes([note for note in run.notes if note not in said_already], f"notes_{model}")


def _front(visitor: Visitor, task: ModelTask, report: Report, is_current: bool) -> None:
    model, chosen = task.method, len(report.chosen_inputs)
    front = tuning.pareto_front(report.front, chosen, MODEL_COLOURS[model])
    size = show.clickable_chart(
        front, f"front_{task.fingerprint(visitor.source)[:8]}_{model}", "Validation error against the number of inputs"
    )
    st.caption("The red point is the model shown. Click another to fit that one.")
    if size and size != chosen and is_current:
        own = visitor.study.for_target(task.target).with_model(task.settings.model, select_inputs=int(size))
        visitor.study, visitor.asked(task.target).method = visitor.study.taking(own), model
        start_run(visitor)


@st.fragment
def _details(task: ModelTask, report: Report) -> None:
    model, names = task.method, ["Hyperparameters", "Inputs", "What was chosen", "Gains"]
    found, relevance, chosen, gains = st.tabs(names, key=f"details_{model}", on_change="rerun")
    if found.open:
        with found:
            cells = tables.found_table(report)
            with st.container(height=show.height_of(len(cells)), border=False):
                show.table(cells, "The hyperparameters found")
            show.glossary("What the parameters are", terms.PARAMETERS[task.settings.model])
    elif relevance.open and report.relevance:
        with relevance:
            figure = tuning.relevance(report.relevance, MODEL_COLOURS[model])
            show.chart(figure, f"relevance_{model}", "Relevance of each input")
            st.caption("From the length scales. Compare shows what each input is worth on the test rows.")
    elif relevance.open:
        relevance.caption("This model does not rank its inputs. Compare shows what each is worth on the test rows.")
    elif chosen.open:
        with chosen:
            show.table(tables.choice_table(report, task.settings.model), "The model's form, beside the textbook recipe")
    elif report.gains:
        with gains:
            show.table(tables.gain_table(report), "What each stage of tuning gained")
            st.caption(terms.GAINS)
    else:
        gains.caption("There are no stages to compare in this run.")
