"""What users stored with a release still opens, and what they wrote against it is still answered.

The files under fixtures/<release> are never changed; a release that changes a format adds a folder.
"""

import json
import shutil
from pathlib import Path

import jsonschema
import msgspec
import pytest

from samedeal_client.player.profile import load_profile
from samedeal_protocol import limits, messages
from samedeal_protocol.records import read_record
from samedeal_protocol.schema import json_schema
from samedeal_server.engine.replay import check_runs
from tests.support.games import FIXTURES
from tests.support.rig import Wire

pytestmark = pytest.mark.parametrize(
    "release", [path for path in FIXTURES.iterdir() if path.is_dir()], ids=lambda path: path.name
)
RANDOM_KEYS = {"player", "token", "race", "code", "host"}


def require_kept(old, new, renamed, key=None):
    """Keys may be added and errors reworded. Ids differ from run to run, but must differ consistently."""
    if isinstance(old, dict):
        for name in old.keys() - {"message"}:
            require_kept(old[name], new[name], renamed, None if old.get("type") == "error" else name)
    elif isinstance(old, list):
        for old_item, new_item in zip(old, new, strict=True):
            require_kept(old_item, new_item, renamed)
    else:
        assert new == (renamed.setdefault(old, new) if key in RANDOM_KEYS else old)


async def test_a_database_opens_whole(rig, release):
    expected = json.loads((release / "expected.json").read_text())
    record = read_record((release / "record.json").read_bytes())
    await rig.crash()
    shutil.copyfile(release / "server.sqlite", rig.path)
    rig.boot()
    north = await rig.player("North", token=expected["token"])
    await north.do("join", race=north.state.welcome.race)
    await rig.advance(limits.RESUME_COUNTDOWN_MS)
    assert (north.race.race, north.board.piles) == (expected["running"], expected["piles"])
    await north.do("profile")
    require_kept(expected["profile"], msgspec.to_builtins(north.last(messages.Profile)), {})
    assert await rig.hub.replays.record(record.race, "") == record


def test_a_record_verifies(release):
    assert [run.score for run in check_runs(read_record((release / "record.json").read_bytes()))] == [1, 0]


async def test_a_conversation_gets_the_same_answers_and_fits_the_published_schema(rig, release):
    schema = json.loads((Path(__file__).parents[2] / "docs/protocol.schema.json").read_text())
    assert schema == json_schema(), "run: samedeal-server schema > docs/protocol.schema.json"
    validate = jsonschema.Draft202012Validator(schema).validate
    wires, renamed = {name: Wire(rig) for name in ("north", "south", "fan")}, {}
    for line in map(json.loads, (release / "conversation.jsonl").read_text().splitlines()):
        validate(line["request"])
        request = {key: renamed.get(value, value) if key == "race" else value for key, value in line["request"].items()}
        for wire in wires.values():
            wire.heard.clear()
        await wires[line["from"]].ask(request.pop("type"), **request)
        for name, old in line["heard"].items():
            new = [
                message
                for message in msgspec.to_builtins(wires[name].heard)
                if message["type"] in {m["type"] for m in old}
            ]
            require_kept(old, new, renamed)
            for message in new:
                validate(message)


def test_a_profile_opens_whole(release):
    stored = json.loads((release / "profile.json").read_text())
    del stored["version"]
    require_kept(stored, msgspec.to_builtins(load_profile(release / "profile.json")), {})
