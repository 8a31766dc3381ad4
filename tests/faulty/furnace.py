"""A game with no library, that uses the protocol's optional keys. $FAULT lists what it does."""
import json
import os
import socket
import sys

FAULTS = os.environ.get("FAULT", "").split(",")
HELLO = {
    "protocol": 1, "game": "furnace", "players": [1], "token": os.environ.get("CAIRN_TOKEN"),
    "can": ["save", "hash_by_save", "holdings", "ledger"] + ["keep"] * ("keeps" in FAULTS),
    "automatic_save": "automatic" in FAULTS,
    "verbs": [{"name": "dig"}, {"name": "order"}, {"name": "smelt"}, {"name": "trip"},
              {"name": "say", "args": [{"name": "word", "kind": "name"}]}]}
state = {}
kept = {}


def coins(count):
    return [{"kind": "coin", "count": count}]


def password():
    return f"open{state['digs'] * 7919}"


def seen():
    return {"holdings": {"player 1": coins(state["coins"])},
            "choices": {"say": {"word": [password()]}}}


def step(actions):
    events, ledger = [], []
    if state.pop("ordered", False):
        events.append({"event": "reject", "later": True, "player": 1, "do": "order",
                       "reason": "sold out"})
    state["furnace"] = [ticks - 1 for ticks in state["furnace"]]
    state["coins"] += state["furnace"].count(0) * (2 if "smelts_twice" in FAULTS else 1)
    state["furnace"] = [ticks for ticks in state["furnace"] if ticks]
    for index, action in enumerate(actions):
        if "chatty" in FAULTS:
            print("playing", action)
        if action["do"] == "dig":
            state["digs"] += 1
            state["coins"] += 1 + state["digs"] % 2
            ledger.append({"made": coins(1 + state["digs"] % 2)})
            if "random_id" in FAULTS:
                state["last"] = {"receipt": os.urandom(8).hex()}
        elif action["do"] == "order":
            state["ordered"] = True
        elif action["do"] == "smelt" and state["coins"] > 0:
            state["coins"] -= 1
            state["furnace"].append(3)
        elif action["do"] == "trip" and "trips" in FAULTS:
            sys.exit("it has tripped")
        elif action.get("word") == password() and "password" in FAULTS:
            state["coins"] += 1
        else:
            events.insert(0, {"event": "reject", "index": index, "reason": "cannot"})
    return {"events": events, "ledger": ledger, "waiting": len(state["furnace"]), **seen()}


def answer(request):
    global state
    op = request["op"]
    if op == "hello":
        return HELLO
    if op == "start":
        state = {"coins": 0, "digs": 0, "furnace": []}
        kept.clear()
        return seen()
    if op == "step":
        return step(request["actions"])
    if op == "save":
        return {"state": state, "unsaved": "state.door: a socket" * ("unsaved" in FAULTS)}
    if op == "keep":
        kept[request["slot"]] = json.dumps(state)
        return {}
    if op == "load":
        state = json.loads(kept[request["slot"]]) if "keeps" in FAULTS else request["state"]
        state["digs"] *= "forgets" not in FAULTS
        return seen()
    return {"error": "no such op"}


requests, replies = sys.stdin, sys.stdout
if address := os.environ.get("CAIRN_ADDRESS"):
    host, _, port = address.rpartition(":")
    line = socket.create_connection((host, int(port)))
    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    requests, replies = line.makefile("r"), line.makefile("w")
if "chatty" in FAULTS:
    print('loading...\n{"level":30,"msg":"up"}\nready', end="")
for text in requests:
    print(json.dumps(answer(json.loads(text))), file=replies, flush=True)
