"""The dashboard, driven without a browser."""

import time
from pathlib import Path

from streamlit.testing.v1 import AppTest

from ui.widgets.controls import data_fields

APP = Path(__file__).resolve().parents[2] / "app.py"


class Visit:
    downloads = {}  # noqa: RUF012 - by file name, while the fixture `recorded_downloads` is in use

    def __init__(self):
        self.app = AppTest.from_file(str(APP), default_timeout=120).run()
        self.go("data")

    @property
    def visitor(self):
        return self.app.session_state["visitor"]

    @property
    def finding(self):
        return self.app.header[0].value.replace("\\", "").replace("\u2060", "")

    def key(self, field):
        return f"{data_fields(self.visitor).prefix}_{field}"

    def go(self, screen):
        self.app.switch_page(f"pages/{screen}.py").run()
        assert not self.app.exception
        return self.app

    def show_tab(self, key, name):
        """AppTest forgets an open tab or expander after each run."""
        self.app.session_state[key] = name
        assert not self.app.run().exception
        return self.app

    def unfold(self, key):
        return self.show_tab(key, True)

    def upload(self, table, name="table.csv"):
        content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
        self.go("data").file_uploader[0].set_value((name, content, "text/csv")).run()
        assert not self.app.exception

    def wait(self):
        while any(slot.running for slot in self.visitor.slots.values()):
            time.sleep(0.05)

    def run(self, preset="fast"):
        self.visitor.study = self.visitor.study.with_both_models(preset=preset)
        self.go("data").button(key="run").click().run()
        self.wait()
        return self.go("run")
