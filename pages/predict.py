import streamlit as st

from swarmfit.formats.model_file import SavedModels, pack_models
from swarmfit.present import findings
from ui.navigation import enter
from ui.predict import what_if
from ui.predict.actuals import show_updates
from ui.predict.asking import pick_model, pick_question
from ui.predict.new_rows import show_new_rows
from ui.predict.opened import show_opened
from ui.predict.views import show_views
from ui.state.bench import bench_for
from ui.widgets import show
from ui.widgets.running import need_results
from ui.widgets.saving import save_menu
from ui.widgets.text import plain

visitor = enter()
if visitor.opened:
    show_opened(visitor, visitor.opened)
    st.stop()

results = need_results(visitor, "what the model predicts for new rows")
benches = {name: bench_for(visitor, view) for name, view in (visitor.tuning.results or results).by_target.items()}
bench = benches[results.study.data.target]
in_view = [bench, *(other for other in benches.values() if other is not bench)]
top = st.container()

with st.container(horizontal=True, vertical_alignment="bottom"):
    pick_model(visitor, bench)
    pick_question(visitor, bench.model.target, list(benches))
    st.space("stretch")
    help = "For `swarmfit predict`, the library and this dashboard. It holds every target, and your rows."
    models = SavedModels(tuple(each.model for each in benches.values()))
    show.download("Save the model", "model.swarmfit", lambda: pack_models(models), help=help)
    save_menu(visitor)

with st.container():
    test = bench.run.parts["test"]
    record = findings.model_record(bench.model, test)
    st.caption(plain(f"{record} {findings.track_record(test, bench.requirement) if bench.requirement else ''}"))
    show_updates(visitor, bench)

views = {
    "What if": lambda: what_if.curves(in_view, what_if.all_dials(in_view), top),
    "Map of two inputs": lambda: what_if.contour(in_view, what_if.all_dials(in_view), top),
    "New rows": lambda: show_new_rows(visitor, list(benches.values()), top, bench),
}
show_views(visitor, list(benches.values()), bench, top, views)
