// The game that tests/adapters plays to try each part of the library.
using System.Text.Json.Nodes;
using Cairn;
using VaultGame;

var mode = args.FirstOrDefault();
var game = new Game<Vault>("vault", start => new Vault(start) { Prints = mode != "quiet" })
{
    Holdings = vault => vault.Holdings(),
    Ledger = true,
    LootEvents = ["rolled"],
    Opaque = ["token"],
    Checks = ["honest"],
    Situations = ["six"],
    FreshProcess = mode == "fresh",
    Observe = (vault, _) => new { vault.Coins },
    Draw = vault => new { Width = 9, Height = 2, Shapes = new object[] { new { Shape = "rect", W = vault.Coins }, new { Shape = "circle" } } },
    World = dice => new(new { Coins = dice.Below(100) }),
};
game.Verb("roll", (Vault vault, Tick tick, int _) => vault.Roll(tick));
game.Verb("hoard", (Vault vault, Tick tick, int _, long count) => vault.Hoard(tick, count), Arg.Whole("count", 0, long.MaxValue));
game.Verb(
    "echo", (Vault vault, Tick tick, int _, double ratio, string word, JsonNode? extra) => tick.Emit("echoed", new { ratio, word, extra }),
    Arg.Real("ratio", 0.5, 1.5), Arg.OneOf("word", "a"));
game.Verb("cheat", (Vault vault, Tick tick, int _) => tick.Always(false, "honest", "a cheat"));
game.Verb("boom", (Vault vault, Tick tick, int _) => vault.Boom());

switch (mode)
{
    case "loop":
        game.ServeLoop(ThreeRolls);
        break;
    case "live" or "quiet":
        Record([.. args.Skip(1).Select(int.Parse)]);
        break;
    case "view":
        var view = new ViewWriter(Console.Out, "vault", "abc", 1, lag: 2, fields: ["kind"]);
        view.Show([new("coin", 1)], 0);
        view.Show([new("coin", 1)], 1);
        view.Show([new("coin", 2)]);
        break;
    default:
        game.Serve();
        break;
}

static void ThreeRolls(Vault vault, GameLoop<Vault> loop)
{
    for (var rolls = 0; rolls < 3;)
    {
        var verb = loop.NextAction().Do;
        if (verb == "boom") vault.Boom();
        if (verb == "roll") vault.Roll(loop.Tick);
        else loop.Reject("not_now");
        rolls += verb == "roll" ? 1 : 0;
    }
}

void Record(int[] numbers)
{
    using var recorder = new Recorder(backlogBytes: numbers[2]);
    var runs = Enumerable.Range(0, numbers[0]).Select(seed => new Run<Vault>(game, new Start((ulong)seed), recorder)).ToList();
    Parallel.ForEach(runs, run =>
    {
        for (var tick = 0; tick < numbers[1]; tick++) run.Step([new(1, "unheard_of"), new(1, "roll"), new(2, "hoard", new { count = -1 })]);
    });
    Console.Error.WriteLine("played");
    var lastVerb = Console.In.ReadToEnd();
    try
    {
        foreach (var run in runs)
        {
            if (lastVerb != "") run.Step([new(1, lastVerb)]);
            run.Stop();
        }
    }
    catch (DivideByZeroException)
    {
        Environment.ExitCode = 1;
    }
}
