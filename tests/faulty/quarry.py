"""A tiny game behind the protocol, with the faults that $FAULT names, separated by commas."""

import json
import os
import subprocess
import sys
import time

FAULTS = os.environ.get("FAULT", "").split(",")
KEPT = {"runs": 0}


def hello():
    reply = {
        "protocol": 1, "game": "quarry",
        "can": ["save", "suggest", "check", "observe", "environment"],
        "verbs": [{"name": "dig", "args": [{"name": "depth", "kind": "integer", "max": 9}]},
                  {"name": "rest"}],
        "loot_events": ["dorp" if "misspelt" in FAULTS else "drop"], "view": ["bag"]}
    if "cave_pack" in FAULTS:
        reply["pack"] = {name: open(f"pack/{name}").read() for name in os.listdir("pack")}
    if "foreign_kind" in FAULTS:
        reply["loot_events"].append("melt")
    if "no_loot" in FAULTS:
        del reply["loot_events"]
    if "new_verb" in FAULTS:
        reply["verbs"].append({"name": "sing"})
    if "no_save" in FAULTS:
        reply["can"].remove("save")
    if "no_environment" in FAULTS:
        reply["can"].remove("environment")
    return reply


def environment():
    return {"now": time.time(), "utc_offset": -time.timezone, "string_hash": str(hash("vein")),
            "locale": os.environ.get("LANG", "C")}


def surroundings():
    """What must not matter, but does."""
    return sum(value for fault, value in [
        ("clock", int(time.time()) // 86400 % 97), ("time_zone", time.timezone % 97),
        ("locale", len(os.environ.get("LANG", "").partition("_TR")[2])),
        ("hash_seed", hash("vein") % 2**40),
        ("set_order", ["tin", "lead"].index(next(iter({"tin", "lead"}))))] if fault in FAULTS)


def start(seed):
    KEPT["runs"] += 1
    if "slow_start" in FAULTS:
        time.sleep(2)
    vein = KEPT.setdefault("vein", seed % 5) if "keeps_choice" in FAULTS else seed % 5
    vein += surroundings()
    if "moody" in FAULTS:  # As a restore is checked, and in a plain play after the first.
        vein += KEPT["runs"] in (4, 11, 12)
    if "coin" in FAULTS:
        vein += os.urandom(1)[0] % 2
    return {"digs": 0, "vein": vein + ("first_run" in FAULTS and KEPT["runs"] == 1), "bag": []}


def crash(depth):
    if "two_crashes" in FAULTS and depth == 3:
        raise KeyError(time.time())
    if "two_crashes" in FAULTS and depth == 7:
        raise KeyError(time.time())
    if "orphan" in FAULTS and depth == 7:
        subprocess.Popen(["sleep", "500"])
        os._exit(3)


def dig(state, depth):
    crash(depth)
    if "chatty" in FAULTS:
        print("digging")
    while "stuck" in FAULTS and depth == 7:
        time.sleep(1)
    state["digs"] += 1
    state["bag"] = [{"def_id": "gem", "name": "Gem", "carats": state["vein"] + depth}]
    drop = {"event": "drop", "item": state["bag"][0], "serial": 2**70 + ("serial" in FAULTS)}
    if "richer" in FAULTS and depth == 7:
        drop["serial"] = 0
    if "new_field" in FAULTS:
        drop["cut"] = "rose"
    if "cave_pack" in FAULTS:
        ore = {"instance_id": state["digs"], "def_id": "iron_ore", "rarity": "common",
               "item_level": 1, "quantity": 1}
        return {"event": "drop", "item": ore, "from": "cave1_grunt", "source": "grunt",
                "source_id": state["digs"], "pile": state["digs"]} | {
                    "boost": boost for fault, boost in [("no_boost", 0), ("boost", 9)]
                    if fault in FAULTS}
    return drop


def step(state, actions):
    events = []
    for index, action in enumerate(actions):
        if action["do"] == "dig" and 0 <= action["depth"] <= 9:
            events.append(dig(state, action["depth"]))
        elif action["do"] == "dig" or "no_rest" in FAULTS:
            state["digs"] += "reject_digs" in FAULTS
            events.append({"event": "reject", "index": index, "reason": "cannot"})
        elif "rest_counts" in FAULTS:
            state["digs"] += 1
    # Its low byte never changes.
    lamp = state.get("lamp", "")
    return {"events": events, "hash": f"{lamp}{state['digs']:08x}{state['vein']:02x}00"}


def serve():
    state = {}
    for line in sys.stdin:
        request, reply = json.loads(line), {}
        if request["op"] == "hello":
            reply = hello()
        elif request["op"] == "start":
            state = start(int(request["seed"])) | ({"lamp": 1} if "new_state" in FAULTS else {})
        elif request["op"] == "step":
            reply = step(state, request["actions"])
        elif request["op"] == "save":
            reply = {"state": state}
        elif request["op"] == "load":
            state = dict(request["state"], **{"digs": 0} if "forgets" in FAULTS else {})
        elif request["op"] == "environment":
            reply = environment()
        elif request["op"] == "observe":
            reply = {"view": {"bag": state["bag"]}}
        elif request["op"] != "suggest":
            reply = {} if "takes_any_op" in FAULTS else {"error": "unknown op"}
        else:
            state["digs"] += "suggest_digs" in FAULTS
            reply = {"ticks": [[{"player": 1, "do": "dig", "depth": 1}]]}
        print(json.dumps(reply), flush=True)


serve()
