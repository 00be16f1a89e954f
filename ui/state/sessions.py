"""Finding a visitor again after a refresh, without letting anyone else find them.

A refresh empties Streamlit's session, so an unguessable token in the address bar leads back to the visitor.
On a shared server people pass addresses around. There, a token leads only to a copy, and stops working once
a file is uploaded; from then on the way back is a resume link that the visitor asks for.
"""

import os
import secrets
import threading
from urllib.parse import urlencode, urljoin, urlsplit

import streamlit as st
from cachetools import TTLCache
from pydantic_core import from_json

from swarmfit.data.examples import EXAMPLES
from swarmfit.errors import InputError
from swarmfit.study.saving import Saved, unpack_study
from swarmfit.study.spec import Study
from ui.state.hosting import is_shared, runner
from ui.state.visitor import Visitor

MOST_VISITORS = 32
FORGET_AFTER = 12 * 3600


class _Registry:
    def __init__(self) -> None:
        self._visitors: TTLCache[str, Visitor] = TTLCache(MOST_VISITORS, FORGET_AFTER)
        self._lock = threading.Lock()

    def find(self, token: str | None) -> Visitor | None:
        with self._lock:
            return self._visitors.get(token or "")

    def keep(self, token: str, visitor: Visitor | None) -> None:
        with self._lock:
            self._visitors.pop(token, None)
            if visitor:
                self._visitors[token] = visitor


@st.cache_resource(show_spinner=False)
def _registry(purpose: str) -> _Registry:
    """Resume links have their own, so that a crowd of passers-by cannot push them out."""
    return _Registry()


@st.cache_resource(show_spinner=False)
def _demo(path: str) -> Saved:
    return unpack_study(path)


def current_visitor() -> Visitor:
    runner()  # warms up while the visitor reads
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = _arriving()
    visitor: Visitor = st.session_state["visitor"]
    hidden = is_hidden(visitor)
    _registry("visits").keep(visitor.token, None if hidden else visitor)
    _write_address({} if hidden else {"visit": visitor.token})
    return visitor


def _write_address(wanted: dict[str, str]) -> None:
    """Each change is a step in the browser's history. So one that Back has undone waits for the next click."""
    given, page = st.query_params.to_dict(), st.context.url
    came_back = wanted and st.session_state.pop("address_of", "") == page and given != wanted
    is_front_door = page and not urlsplit(page).path.strip("/")
    if came_back or (wanted and is_front_door):
        return
    if given != wanted:
        st.query_params.from_dict(wanted)
    st.session_state["address_of"] = page


def is_hidden(visitor: Visitor) -> bool:
    """Then no address leads back to the visitor, and a refresh starts afresh."""
    return is_shared() and visitor.has_uploaded


def _arriving() -> Visitor:
    address = st.query_params
    if "resume" in address:
        if resumed := _registry("resumes").find(address["resume"]):
            return resumed
        st.session_state["complaint_page"] = "That resume link has expired. Open your file or your saved study again."
    if known := _registry("visits").find(address.get("visit")):
        if not is_shared():
            return known
        if not known.has_uploaded:
            return known.copy()
    visitor = Visitor()
    try:
        if address.get("example") in EXAMPLES:
            visitor.open_example(address["example"])
            visitor.study = _linked_study(visitor, address.get("settings"))
        elif demo := os.environ.get("SWARMFIT_STUDY"):
            visitor.open_saved(_demo(demo))
    except InputError as error:
        st.session_state["complaint_page"] = str(error)
    return visitor


def _linked_study(visitor: Visitor, settings: str | None) -> Study:
    try:
        study = Study.checked(from_json(settings)) if settings else visitor.study
        visitor.source.dataset(study.data)
    except ValueError:
        raise InputError(
            "The settings in that link cannot be used, so the example opens with its usual ones."
        ) from None
    return study


def _link(**parameters: str) -> str:
    return urljoin(st.context.url or "", f"data?{urlencode(parameters)}")


def example_link(visitor: Visitor) -> str:
    return _link(example=str(visitor.example), settings=visitor.study.model_dump_json(exclude_defaults=True))


def resume_link(visitor: Visitor) -> str:
    visitor.resume_token = visitor.resume_token or secrets.token_urlsafe(24)
    _registry("resumes").keep(visitor.resume_token, visitor)
    return _link(resume=visitor.resume_token)
