"""Thirty students at once, in a quiz and on a read-only server. They speak the servers' protocols,
since thirty browsers would take the cores from the server that is being measured."""

import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.processes import command, environment, timed
from benchmarks.server import free_port, serving
from benchmarks.setting import Figures, Setting

_STUDENTS = 30
_LINK = re.compile(r"http://\S+")
_COLLECT = """
from dqi_core.workspace.collections import collect
collect("class", [(f"Who sold {n} horses?", f"Who bought {n} horses?", 0) for n in range(10)])
"""


def quiz(setting: Setting) -> Figures:
    home = setting.empty_home()
    timed([sys.executable, "-c", _COLLECT], environment(home))
    arguments = command("quiz", "class", "--port", free_port())
    with subprocess.Popen(
        arguments, env=environment(home), stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            link = next(found[0] for line in server.stdout or () if (found := _LINK.search(line)))
            take = partial(_seconds_to_each_result, link, threading.Barrier(_STUDENTS, timeout=120))
            with ThreadPoolExecutor(_STUDENTS) as students:
                taken = [students.submit(take) for _ in range(_STUDENTS)]
            waits = [wait for student in taken for wait in student.result()]
        finally:
            server.kill()
    figure = f"median {median(waits):.2f} s, last {max(waits):.2f} s"
    yield f"{_STUDENTS} answer each of ten pairs at once, and see the result", figure


def _seconds_to_each_result(link: str, together: threading.Barrier) -> list[float]:
    phone, waits = build_opener(ProxyHandler({}), HTTPCookieProcessor()), []
    while button := re.search(r'formaction="(.*?)"', phone.open(link).read().decode()):
        together.wait()
        begun = time.perf_counter()
        assert b'class="dqi-verdict"' in phone.open(link + button[1], b"").read()
        waits.append(time.perf_counter() - begun)
    return waits


def thirty_at_once(setting: Setting) -> Figures:
    def steps(step: str) -> list[tuple[str, str]]:
        return [("learn", f"step={step}")] * _STUDENTS

    pairs = [{"q1": f"Who sold {n} horses?", "q2": f"Who bought {n}?"} for n in range(_STUDENTS)]
    rounds = {
        "open the lesson on a cold server": steps("problems"),
        "go to equation 12": steps("frame-matching"),
        "go to the trees": steps("trees"),
        "go to the network": steps("network"),
        "each open their own pair in Compare": [("", urlencode(pair)) for pair in pairs],
    }
    with serving(setting.empty_home(), "--read-only") as (address, memory):
        for what, links in rounds.items():
            with ThreadPoolExecutor(_STUDENTS) as students:
                waits = list(students.map(partial(_seconds_to_load, address), links))
            yield f"{_STUDENTS} {what}", f"median {median(waits):.1f} s, last {max(waits):.1f} s"
        yield "The class's memory", str(memory)


def _seconds_to_load(address: str, link: tuple[str, str]) -> float:
    request, begun = BackMsg(), time.perf_counter()
    request.rerun_script.page_name, request.rerun_script.query_string = link
    with connect(f"ws://{address}/_stcore/stream", proxy=None, open_timeout=120) as stream:
        stream.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(stream.recv(decode=False))
            assert not reply.delta.new_element.HasField("exception"), reply
            if reply.HasField("script_finished"):
                return time.perf_counter() - begun
