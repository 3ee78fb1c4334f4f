import pytest
from hypothesis import settings

from tests.support.command import Heartbeat
from tests.support.server import Server, completion

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def hb(tmp_path):
    return Heartbeat(tmp_path / "home")


@pytest.fixture
def serve():
    servers = []

    def start(answer):
        servers.append(Server(answer))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def webhook(serve):
    """A channel that confirms everything. `settings` is its TOML, and `texts()` what it got."""
    server = serve({"ok": True})
    server.settings = f'[channel]\ntype = "webhook"\nurl = "{server.url}/in"\n'
    server.texts = lambda: [request.json["text"] for request in server.requests if request.method == "POST"]
    return server


@pytest.fixture
def model(serve):
    """The default model. Set `answer` to change its reply; `settings` is its TOML."""
    server = serve(completion("A slow walk might be nice this week."))
    server.settings = f'[models.default]\nbase_url = "{server.url}/v1"\nname = "stand-in"\n'
    return server
