"""Playing and watching over a real site's sockets."""

import json

from games.records import read_records


def frames_of(socket):
    while True:
        yield json.loads(socket.recv(timeout=90))


def sit(site, api, key):
    return site.socket(
        f"/ws/rooms/{key}/", additional_headers={"Authorization": f"Token {api.token}"}
    )


def send_move(socket, frame):
    move = frame["scene"]["choices"][0]["move"]
    socket.send(json.dumps({"type": "move", "ply": frame["ply"], "move": move}))


def play(socket, until=lambda frame: frame["status"] == "finished"):
    """Plays the first choice at every turn, and returns all that was received."""
    received = []
    for frame in frames_of(socket):
        received.append(frame)
        if until(frame):
            break
        if frame["scene"] and frame["scene"]["choices"]:
            send_move(socket, frame)
    return received


def records_at(api, path):
    return list(read_records(api.request("GET", f"{path}/records/").content))


def hurry(site, key):
    """Even at the fastest pace on offer, a game would take half a minute."""
    code = f"from league.models import Room; Room.objects.filter(key={key!r}).update(pace=0.01)"
    done = site.run("shell", "--no-imports", "-c", code)
    assert done.returncode == 0, done.stderr
