import subprocess
import sys
from contextlib import closing

import pytest

from adorner.pipeline import adorn_file

TEXT = """<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="w"><text><body>
<p>The king came. The king came. The king came.</p>
<p>A horse man rode<note>See Hall.</note> to the kingdome of Éden, &lt;img src=x&gt; he ſaid.</p>
<p>{}</p></body></text></TEI>""".format("And so on. " * 60)
PASSWORD = "a long password"


@pytest.fixture
def adorned_file(tmp_path):
    (tmp_path / "source.xml").write_text(TEXT, encoding="utf-8")
    with (tmp_path / "w.xml").open("wb") as out:
        adorn_file(tmp_path / "source.xml", out)
    return tmp_path / "w.xml"


@pytest.fixture
def database(tmp_path):
    pytest.importorskip("flask", reason="needs the review extra")
    return tmp_path / "review.sqlite"


@pytest.fixture
def accounts(database):
    """An editor and two contributors, with their one password."""
    from adorner.review.accounts import add_account

    for name, role in (("ed", "editor"), ("one", "contributor"), ("two", "contributor")):
        add_account(database, name, PASSWORD, role)
    return PASSWORD


@pytest.fixture
def open_site(adorned_file, database):
    """Each call starts the site afresh, in this process, and gives its Flask app."""
    from adorner.review.app import create_app
    from adorner.review.database import connect
    from adorner.review.desk import Desk

    with closing(connect(database)) as connection:
        yield lambda names=None, files=(adorned_file,): create_app(Desk(connection, files), names)


@pytest.fixture
def serve(adorned_file, database):
    """Each call runs `adorner review` on a free port of loopback, and gives the process and its address."""
    servers = []

    def start():
        command = [sys.executable, "-m", "adorner", "review", adorned_file, "--db", database, "--port", "0"]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return servers[-1], servers[-1].stdout.readline().split()[2]

    yield start
    for server in servers:
        server.kill()
        server.communicate()
