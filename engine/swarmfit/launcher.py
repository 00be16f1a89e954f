"""Start the dashboard. This is the only module of the package that imports Streamlit."""

from collections.abc import Sequence
from pathlib import Path

from streamlit.web.cli import main as streamlit

PACKAGE = Path(__file__).resolve().parent


def launch(flags: Sequence[str]) -> None:
    """Streamlit reads the theme and the safe defaults from beside the script, whatever the working folder."""
    checkout = PACKAGE.parents[1] / "app.py"
    script = checkout if PACKAGE.parent.name == "engine" else PACKAGE / "dashboard" / "app.py"
    streamlit(["run", str(script), *flags], prog_name="swarmfit")
