// The bazaar as cairn sees it.
using BazaarGame;
using Cairn;

var game = new Game<Bazaar>("bazaar", start => new Bazaar(start))
{
    Holdings = Holdings,
    Ledger = true,
    Suggest = Suggest,
    EndOfTick = Rules.EndOfTick,
    Finished = bazaar => bazaar.Ticks >= Rules.ClosingTick,
    LootEvents = ["forged", "sold"],
    Checks = ["bags_fit"],
    Situations = ["traded"],
    Odds = new() { ["vein"] = new() { ["ore"] = 1, ["gem"] = 0.25 } },
};
game.Verb("mine", Rules.Mine);
game.Verb("buy", Rules.Buy, Arg.Whole("ore", 1, 5));
game.Verb("forge", Rules.Forge);
game.Verb("sell", Rules.Sell, Arg.Id("item"));
game.Verb("offer", Rules.Offer, Arg.Whole("ore", 1, 5), Arg.Whole("price", 0, 20));
game.Verb("accept", Rules.Accept, Arg.Whole("seller", 1, Rules.Traders));
game.Serve();

static Holdings Holdings(Bazaar bazaar)
{
    Holdings held = [];
    foreach (var (trader, player) in bazaar.Traders.Select((trader, index) => (trader, index + 1)))
    {
        held[$"player {player}"] =
            [new("gold", trader.Gold), new("ore", trader.Ore), new("gem", trader.Gems), .. trader.Swords.Select(sword => sword.Goods)];
        held[$"stall {player}"] = [new("ore", trader.StallOre)];
    }
    return held;
}

static GameAction[][] Suggest(Bazaar bazaar, Dice dice, int players)
{
    var player = 1 + (dice.Below(players) % Rules.Traders);
    GameAction[] moves =
    [
        new(player, "mine"),
        new(player, "forge"),
        new(player, "offer", new { ore = 1, price = 3 }),
        new(player, "accept", new { seller = 1 + dice.Below(Rules.Traders) }),
        bazaar.Traders[player - 1].Swords is [var sword, ..] ? new(player, "sell", new { item = sword.Id }) : new(player, "buy", new { ore = 1 }),
    ];
    return [[dice.Pick(moves)]];
}
