import streamlit as st

from swarmfit.estimators.model import Requirement
from swarmfit.estimators.model_file import pack_models
from swarmfit.study import findings, using
from swarmfit.words import count
from ui import predicting, show
from ui.controls import attempt
from ui.navigation import enter
from ui.running import need_results, report_ending, watch
from ui.saving import save_menu
from ui.text import plain

visitor = enter()
results = need_results(visitor, "what the model predicts for new rows")
runs = {task.label: (task, run) for task, run in results.tuned}
target = results.study.data.target

with st.container(horizontal=True, vertical_alignment="bottom"):
    best = list(runs).index(results.best(tuned_only=True)[0].label)
    task, run = runs[
        st.selectbox("Model", list(runs), index=best, key="predict_model", persist_state="session", width=160)
    ]
    level = st.selectbox(
        "Interval",
        [0.5, 0.8, 0.9, 0.95, 0.99],
        index=3,
        format_func="{:.0%}".format,
        key="predict_level",
        persist_state="session",
        width=100,
    )
    side = st.selectbox(
        "Requirement", ["At least", "At most"], key="requirement_side", persist_state="session", width=130
    )
    value = st.number_input(
        plain(target),
        value=None,
        format="%g",
        placeholder="None",
        key="requirement",
        persist_state="session",
        width=200,
    )
    requirement = None if value is None else Requirement(value, side == "At least")

    # The model in use may be the one refitted on every row. Scores stay those of the held-out evaluation.
    used, used_task, used_run = visitor.refitted(results, task) or (results, task, run)
    model = using.model_of(used, used_task, used_run)
    st.space("stretch")
    if used is results:
        help = "Uses the test rows too, for a slightly better model. The scores stay those measured before."
        st.button(
            "Refit on all rows",
            key="refit",
            on_click=attempt,
            args=(visitor.refit, results, task),
            disabled=visitor.refitting.running,
            help=help,
        )
    show.download(
        "Save the model",
        "model.swarmfit",
        lambda: pack_models(model),
        help="It contains the rows that it was trained on.",
    )
    save_menu(visitor)

with st.container():
    if (job := visitor.refitting.job) and job.active:
        watch(job)
    elif job and job.state == "failed":
        report_ending(job, "")
    fitted = (
        f"Refitted on all {len(used.dataset.train):,} rows. Before that, its"
        if used is not results
        else f"Fitted on {len(used.dataset.train):,} rows. Its"
    )
    test = run.parts["test"]
    record = f"{fitted} RMSE on {count(len(test.rows), 'test row')} was {findings.amount(test.scores['rmse'], target)}."
    st.caption(plain(f"{record} {using.track_record(test, requirement) if requirement else ''}"))

bench = predicting.Bench(results, model, f"{used_task.fingerprint(used.source)} {used_run.seconds}", level, requirement)
what_if, contour, new_rows = st.tabs(
    ["What if", "Map of two inputs", "New rows"], key="predict_view", on_change="rerun"
)
if new_rows.open:
    with new_rows:
        predicting.new_rows(visitor, bench)
else:
    dials = using.dials(model, results.dataset.inputs.iloc[used.dataset.train])
    with what_if if what_if.open else contour:
        (predicting.what_if if what_if.open else predicting.contour)(bench, dials)
