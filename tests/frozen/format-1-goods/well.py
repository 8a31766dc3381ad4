"""The game of these logs, as a program written against protocol 1 with goods."""
import json
import random
import sys
import uuid

HELLO = {
    "protocol": 1, "game": "well", "opaque": ["id"], "hash_scheme": "count",
    "can": ["holdings", "ledger", "save"], "odds": {"well": {"coin": 0.5, "ring": 0.5}},
    "verbs": [{"name": "haul"}, {"name": "toss"}]}


def step(state, actions):
    reply = {"events": [], "ledger": []}
    for index, action in enumerate(actions):
        if action["player"] != 1 or (action["do"] == "toss" and not state["bag"]):
            reply["events"].append({"event": "reject", "index": index, "reason": "cannot"})
        elif action["do"] == "toss":
            reply["ledger"].append({"spent": [state["bag"].pop()]})
        else:
            state["hauls"] += 1
            dice = random.Random(f"{state['seed']} {state['hauls']}")
            state["bag"].append({"kind": "coin"} if dice.random() < 0.5 else {
                "kind": "ring", "id": str(uuid.uuid4()), "rolls": {"shine": state["hauls"]}})
            reply["ledger"].append(
                {"made": state["bag"][-1:], "source": "well", "renews": True, "table": "well"})
    return {**reply, "holdings_changed": {"player 1": state["bag"]},
            "hash": f"{state['hauls']:x}{len(state['bag']):x}00"}


for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "hello":
        answer = HELLO
    elif request["op"] in ("start", "load"):
        well = request.get("state") or {"seed": request["seed"], "hauls": 0, "bag": []}
        answer = {"holdings": {"player 1": well["bag"]}}
    elif request["op"] == "step":
        answer = step(well, request["actions"])
    else:
        answer = {"state": well} if request["op"] == "save" else {"error": "unknown op"}
    print(json.dumps(answer), flush=True)
