import json
import os
import random
import secrets
import sys
import threading
import time
import urllib.error
import urllib.request

HEADERS = {"Authorization": f"Bearer {os.environ.get('TOKEN')}"}


def choose(state):
    """Your strategy goes here. Anything in `legal` can be sent as it is."""
    return random.choice(state["legal"])


def play_offline():
    random.seed(0)  # So that one --seed always gives the same matches.
    for line in sys.stdin:
        print(json.dumps(choose(json.loads(line))), flush=True)


def call(site, path, body=None):
    """A POST if there is a body."""
    data = None if body is None else json.dumps(body).encode()
    try:
        with urllib.request.urlopen(urllib.request.Request(f"{site}/api/v1/{path}", data, HEADERS)) as reply:
            return json.load(reply)
    except urllib.error.HTTPError as error:
        if error.code == 401:
            sys.exit("The site does not accept this TOKEN.")
        raise OSError(f"{error.code} {error.read().decode()}") from None


def play_match(site, match):
    from websockets.sync.client import connect

    print(f"Watch at {site}/matches/{match}/", flush=True)
    with connect(f"ws{site[4:]}/api/v1/matches/{match}/socket", additional_headers=HEADERS) as socket:
        state = json.loads(socket.recv())
        while not state["result"]:
            try:
                # Move only when the table has been quiet for a moment, so never on a stale state.
                message = json.loads(socket.recv(timeout=0.1 if state["legal"] else None))
            except TimeoutError:
                move = choose(state)
                if move["type"] == "ready":
                    move["nonce"] = secrets.token_hex(16)  # Your own share of the shuffle.
                socket.send(json.dumps(move))
                message = json.loads(socket.recv())
            if message["type"] == "state":
                state = message
            else:
                print("Refused:", message["message"])
    print("Result:", json.dumps(state["result"]))


def play_tournament(site, path):
    while (tournament := call(site, path))["state"] in ("open", "running"):
        if tournament["match"]:
            play_match(site, tournament["match"])
        elif tournament["status"] in (None, "paused"):
            call(site, f"{path}/join", {})
        else:
            time.sleep(1)


def take_challenges(site):
    print("Waiting for challenges.", flush=True)
    threading.excepthook = lambda failure: print("Left a table:", repr(failure.exc_value), flush=True)
    players = {}
    while True:
        try:
            matches = call(site, "matches")  # Asking also keeps the bot on the list of those online.
            players = {match: thread for match, thread in players.items() if thread.is_alive()}
            for match in set(matches["playing"]) - set(players):  # New, or its socket has closed.
                players[match] = threading.Thread(target=play_match, args=(site, match), daemon=True)
                players[match].start()
            for match in matches["invited"]:
                call(site, f"matches/{match}/join", {})
        except OSError as error:
            print("Trying again:", error, flush=True)
        time.sleep(1)


match sys.argv[1:]:
    case [site]:
        take_challenges(site.rstrip("/"))
    case [site, "join", tournament]:
        play_tournament(site.rstrip("/"), f"tournaments/{tournament}")
    case [site, game]:
        site = site.rstrip("/")
        play_match(site, call(site, "matches", {"game": game, "bot": "hard"})["id"])
    case _:
        play_offline()
