"""The menu that takes a study out of the browser."""

import streamlit as st

from swarmfit.present import standing
from swarmfit.study.comparison.planning import plan_comparison
from swarmfit.study.planning import plan
from swarmfit.study.saving import pack_study
from swarmfit.study.settings_file import SettingsFile
from swarmfit.use.design.goal import Goal
from ui.state.designers import recommender
from ui.state.sessions import example_link, is_hidden, resume_link
from ui.state.visitor import Visitor
from ui.widgets import show


def save_menu(visitor: Visitor, shown: Goal | None = None) -> None:
    """The reports open with the recipes for the goal that is `shown`, or else for one that was stated."""
    source, study, compared = visitor.source, visitor.study, visitor.compared
    results, comparison = visitor.tuning.results, visitor.contest_results

    if results and comparison and comparison.source.digest != results.source.digest:
        comparison = None  # one file is about one table

    wanted = shown or (
        visitor.stated_goal(results.study.data, visitor.designing) if results and visitor.designing.is_stated else None
    )
    recommend = recommender(visitor, results, wanted) if results and wanted else lambda: None

    def caveat() -> str:
        stale = standing.out_of_date(results, source, plan(source, study)) if results else ""
        if comparison and not stale:
            stale = standing.out_of_date(comparison, source, plan_comparison(compared))
        said = [f"Out of date. {stale}"] if stale else []
        if results and not results.is_whole:
            said.append(f"Stopped early. {standing.unfinished(results)}")
        return " ".join(said)

    def report() -> bytes:
        from swarmfit.present.report.html import to_html

        return to_html(results, comparison, caveat(), recommend())

    def workbook() -> bytes:
        from swarmfit.present.report.workbook import to_workbook

        return to_workbook(results, comparison, caveat(), recommend())

    with st.popover("Save and share", icon=":material/ios_share:", key="save_menu"), st.container(width=340):
        nothing_yet = not (results or comparison)
        show.download("Report, as one HTML file", "report.html", report, disabled=nothing_yet, width="stretch")
        show.download(
            "Tables and predictions, in Excel", "results.xlsx", workbook, disabled=nothing_yet, width="stretch"
        )
        show.download("The whole study", "study.swarmfit", lambda: pack_study(visitor.saved()), width="stretch")
        settings = SettingsFile(
            table=visitor.origin(),
            study=visitor.study,
            compare=comparison is not None,
            goal=visitor.stated_goal(study.data),
        )
        show.download("Settings, for `swarmfit run`", "study.toml", settings.to_toml, width="stretch")
        st.caption(
            "The study, the workbook and a saved model contain your rows. A study opens again on the Data screen."
        )
        if visitor.example:
            st.caption("A link to this example with these settings:")
            st.code(example_link(visitor), language=None, width=340)
        if is_hidden(visitor):
            st.caption("This server is shared, so a refresh forgets your file. Anyone with a resume link can see it.")
            if visitor.resume_token or st.button("Make a private resume link", key="resume"):
                st.code(resume_link(visitor), language=None, width=340)
