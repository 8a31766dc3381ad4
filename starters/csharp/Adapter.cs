// Your game as cairn sees it: how a run starts, who holds what, and what a player can do.
using Cairn;
using CampGame;

// Take all chance from start.Random or start.Seed. cairn saves and loads the state by itself.
var game = new Game<Camp>("camp", start => new Camp(start.Random))
{
    Players = [1, 2],
    Holdings = Holdings,

    // The verbs tell of all goods that they make or use up. Any other change of the totals is a finding.
    Ledger = true,
};

// A verb takes the state, the tick, the player, and then its arguments by name.
game.Verb("dig", (Camp camp, Tick tick, long player) =>
    tick.Enter(made: [new("coin", camp.Dig(DiggerOf(camp, tick, player)))], source: "mine", renews: true));
game.Verb(
    "post", (Camp camp, Tick tick, long player, long coins) => tick.Need(DiggerOf(camp, tick, player).Post(coins), "cannot_post"),
    Arg.Whole("coins", 1, 9));
game.Verb(
    "collect", (Camp camp, Tick tick, long player, long sender) =>
        tick.Need(sender != player && DiggerOf(camp, tick, player).CollectFrom(DiggerOf(camp, tick, sender)), "no_parcel"),
    Arg.Whole("sender", 1, 2));
game.Serve();

// cairn also tries values outside the declared ones, and those are yours to reject.
static Digger DiggerOf(Camp camp, Tick tick, long player)
{
    tick.Need(camp.Diggers.ContainsKey(player), "stranger");
    return camp.Diggers[player];
}

// Name every place where goods can be, also while it is empty.
static Holdings Holdings(Camp camp)
{
    Holdings held = [];
    foreach (var (player, digger) in camp.Diggers)
    {
        held[$"player {player}"] = [new("coin", digger.Coins)];
        held[$"parcel {player}"] = [new("coin", digger.Posted)];
    }
    return held;
}
