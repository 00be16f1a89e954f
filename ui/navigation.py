"""The screens, and the guard that each of them starts with."""

import runpy
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from ui.state.sessions import current_visitor
from ui.state.visitor import Visitor
from ui.widgets.controls import complaint

HERE = Path(__file__).parent
SCREENS = {
    "data": ("Data", ":material/table_chart:"),
    "search_space": ("Search space", ":material/tune:"),
    "run": ("Run", ":material/play_circle:"),
    "compare": ("Compare", ":material/leaderboard:"),
    "uncertainty": ("Uncertainty", ":material/ssid_chart:"),
    "predict": ("Predict", ":material/target:"),
    "design": ("Design", ":material/science:"),
}

_navigating = ContextVar("navigating", default=False)


def screen(name: str) -> st.Page:
    title, icon = SCREENS[name]
    return st.Page(HERE.parent / "pages" / f"{name}.py", title=title, icon=icon, url_path=name)


def _open_data() -> None:
    if "visitor" in st.session_state:  # come by the Back button, which a redirect would trap here
        runpy.run_path(str(HERE.parent / "pages" / "data.py"))
    else:
        open_screen("data")


def open_screen(name: str) -> None:
    st.switch_page(screen(name), query_params=st.query_params.to_dict())


def navigate() -> None:
    # A Material icon here would be fetched from Google.
    st.set_page_config(page_icon=HERE / "icon.svg", layout="wide")
    st.html(HERE / "style.css")
    st.logo(HERE / "logo.svg", size="large")
    # A default page has no address of its own, so Data is not the default: /data would not be found.
    front_door = st.Page(_open_data, title="Data", default=True, visibility="hidden")
    page = st.navigation([front_door, *map(screen, SCREENS)], position="top")
    st.set_page_config(page_title=f"{page.title} · Swarmfit")
    token = _navigating.set(True)
    try:
        page.run()
    finally:
        _navigating.reset(token)


@st.fragment(run_every=10)
def _stay(visitor: Visitor) -> None:
    """On any screen, tell the jobs that their visitor is still here."""
    for slot in visitor.slots.values():
        if slot.job:
            slot.claim()
            slot.job.note_interest(for_good=bool(visitor.resume_token))


def enter() -> Visitor:
    """Every page calls this first. A deep link to a cold server runs the page without app.py."""
    if not _navigating.get():
        navigate()
        st.stop()
    visitor = current_visitor()
    # Always one slot, so that a complaint does not shift, and thereby reset, what follows it.
    slot = st.container()
    if any(each.running for each in visitor.slots.values()):
        with slot:
            _stay(visitor)
    with slot:
        complaint("page")
    return visitor
