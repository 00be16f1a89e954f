import streamlit as st

from swarmfit.present import findings
from swarmfit.study.planning import plan
from swarmfit.words import duration
from ui.navigation import enter, screen
from ui.run.found import show_found
from ui.state.sessions import is_hidden
from ui.widgets import show
from ui.widgets.progress import report_ending, watch
from ui.widgets.running import need_results, run_button
from ui.widgets.saving import save_menu
from ui.widgets.text import plain

visitor = enter()
job = visitor.tuning.job

if job and job.active:
    show.finding(f"Tuning on {job.results.source.name}…")
    refresh = "but a refresh would lose it" if is_hidden(visitor) else "or refresh this one"
    st.caption(f"The run goes on if you look at other screens, {refresh}.")
    watch(visitor.tuning, curves=True)
    st.stop()

report_ending(job)
results = need_results(visitor, "how the search went and what it found", summary_open=True)
is_current = visitor.tuning.answers(visitor.source, plan(visitor.source, visitor.study))
show.finding(findings.headline(results))
st.caption(plain(findings.behind_the_headline(results)))
with st.container(horizontal=True, vertical_alignment="center"):
    st.page_link(screen("compare"), label="Compare with the baselines")
    st.page_link(screen("uncertainty"), label="Check the error bars")
    st.page_link(screen("predict"), label="Use the model")
    if job and job.state == "done":
        whole = job.cached == len(job.tasks)
        st.caption(
            "Returned from the cache." if whole else f"Finished in {duration(job.ended - job.started)}.",
            text_alignment="right",
        )
    if is_current:
        run_button(visitor, "Run again", primary=False)
    save_menu(visitor)
notes = [note for note in results.notes() if note.kind != "of_model"]
show.notes(notes)

for (task, run), column in zip(results.tuned, st.columns(len(results.tuned)), strict=True):
    with column, st.container(border=True, key=f"found_{task.method}"):
        show_found(visitor, task, run, notes, is_current)
