"""Whether this is the user's own machine or a shared server, and what an operator has set."""

import gc
import os
from urllib.parse import urlsplit

import streamlit as st

from swarmfit.jobs.assistant import Assistant
from swarmfit.jobs.limits import Limits
from swarmfit.jobs.runner import Runner

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_shared() -> bool:
    """Only a loopback server that is reached directly, by its loopback name, counts as the user's own."""
    if setting := os.environ.get("SWARMFIT_SHARED"):
        return setting.lower() not in ("0", "false", "no")
    headers, page = st.context.headers, urlsplit(st.context.url or "//localhost").hostname
    direct = "X-Forwarded-For" not in headers and "Forwarded" not in headers
    return not (
        direct and page in LOOPBACK and st.get_option("server.address") in (*LOOPBACK, *([] if headers else [None]))
    )


def limits() -> Limits:
    if not is_shared():
        return Limits()
    return Limits(
        seconds=float(os.environ.get("SWARMFIT_MAX_SECONDS", 600)),
        upload_bytes=float(os.environ.get("SWARMFIT_MAX_MEGABYTES", 10)) * 1e6,
        unwatched_seconds=float(os.environ.get("SWARMFIT_ABANDONED_SECONDS", 150)),
    )


@st.cache_resource(show_spinner=False)
def runner() -> Runner:
    gc.freeze()  # the libraries are loaded by now, and looking through them for garbage stalls a page for 0.1 s
    return Runner(os.environ.get("SWARMFIT_SCHEDULER"))


@st.cache_resource(show_spinner=False)
def assistant() -> Assistant:
    return Assistant()
