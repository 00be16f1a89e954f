import io

import pandas as pd
import pytest

import swarmfit
from tests.dashboard.visit import Visit
from tests.series.logs import plant, sales

pytestmark = pytest.mark.usefixtures("recorded_downloads")


def give(visit, content):
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    visit.show_tab("predict_view", "New rows").file_uploader(key="new_rows").set_value(("new.csv", content, "text/csv"))
    return visit.show_tab("predict_view", "New rows")


def downloaded(name):
    return pd.read_csv(io.BytesIO(Visit.downloads[name]()))


def saved_model(folder):
    (folder / "model.swarmfit").write_bytes(Visit.downloads["model.swarmfit"]())
    return swarmfit.load(folder / "model.swarmfit")


def test_a_series_is_forecast_checked_and_updated(tmp_path):
    visit, table = Visit(), sales(120)
    visit.upload(table[:96])
    visit.run()
    assert "ahead, the typical error was" in " ".join(each.value for each in visit.go("uncertainty").markdown).replace(
        "\\", ""
    )
    visit.go("predict").number_input(key="forecast_steps").set_value(7).run()
    assert visit.finding.startswith("In 7 months, sales is forecast at")
    assert downloaded("forecast.csv")["Upper 95%"].tolist() == pytest.approx(
        saved_model(tmp_path).forecast(7)["Upper 95%"].tolist()
    )

    assert "day or month first" in give(visit, b"month\n2/1/2018\n").error[0].value
    visit.app.selectbox(key="new_day_first").set_value("Month first: 12/31")
    visit.show_tab("predict_view", "New rows")
    assert downloaded("predictions.csv")["Lower 95%"][0] == pytest.approx(downloaded("forecast.csv")["Lower 95%"][1])

    give(visit, table[90:]).button(key="take_in").click()
    assert visit.finding.startswith("No sign of drift: on 24 new rows")
    visit.show_tab("predict_view", "Forecast")
    assert downloaded("forecast.csv")["month"][0] == "2020-01-01"
    assert saved_model(tmp_path).forecast(1)["month"][0] == pd.Timestamp("2020-01-01")
    visit.app.button(key="undo_updates").click().run()
    assert downloaded("forecast.csv")["month"][0] == "2018-01-01"


def test_rows_that_await_the_laboratory_show_the_age_of_its_last_value():
    visit, log = Visit(), plant(330, clock=False)
    visit.upload(log.assign(purity=log["purity"][:300]))
    visit.visitor.study = visit.visitor.study.with_data(validation="time", delay=2)
    visit.run()
    visit.go("predict")
    visit.show_tab("predict_view", "New rows")
    rows = downloaded("predictions.csv")
    widths = rows["Upper 95%"] - rows["Lower 95%"]
    assert "is 30 rows old" in rows["Caution"][29]
    assert widths[29] > 1.3 * widths[0]
