import pytest

from builders import parse_of
from dqi_core import jobs
from dqi_core.base.progress import silent
from dqi_core.corpus.frame_charts import frame_graph
from dqi_core.corpus.look_up import neighbours
from dqi_core.drawing import html
from dqi_core.frames.definitions import definition, has_definitions
from dqi_core.pipeline.selection import Selection

FRAME = """<frame xmlns="http://framenet.icsi.berkeley.edu" name="Commerce_sell">
<definition>Someone parts with a thing for a price.</definition>
<FE name="Goods"><definition>The "thing" that changes hands.</definition></FE></frame>"""


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Runs the page's job, whose download is replaced by a release of one frame."""
    release = tmp_path / "framenet"

    def download():
        (release / "frame").mkdir(parents=True)
        (release / "frame" / "Commerce_sell.xml").write_text(FRAME)

    monkeypatch.setattr(jobs, "framenet_definitions", download)
    present = "dqi_core.frames.definitions.definitions_if_present"
    monkeypatch.setattr(present, lambda: release if release.is_dir() else None)
    job = jobs.Job(task="download", kind="framenet", selection=Selection())
    return lambda: jobs._work(job, silent)


def test_definitions_appear_once_framenet_is_fetched(fetch):
    sold = parse_of("Who sold it?", ("Commerce_sell", "sold", {"Goods": "it"}))
    assert (has_definitions(), definition("Commerce_sell")) == (False, "")
    fetch()
    tables = html.frame_tables(sold)
    assert "Someone parts with a thing for a price." in tables
    assert 'title="The &#34;thing&#34; that changes hands."' in tables
    assert definition("PERSON") == definition("Commerce_sell", "Driver") == ""


def test_each_point_of_the_graph_names_its_frame():
    related = neighbours("Commerce_buy")
    assert ("Getting", "inherits from", True) in [found[:3] for found in related]
    figure = frame_graph("Commerce_buy", related, {"Getting"})
    names = [name for trace in figure.data for (name,) in trace.customdata or ()]
    assert names == [found.frame for found in related]
