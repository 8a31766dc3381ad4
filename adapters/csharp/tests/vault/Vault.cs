using Cairn;

namespace VaultGame;

internal sealed class Vault(Start start)
{
    private readonly Dice dice = new(start.Seed);
    private long hoard;

    public long Coins { get; private set; } = (long?)start.Setup?["coins"] ?? 0;

    public Guid Token { get; } = Guid.NewGuid();

    [field: NonSerialized]
    public bool Prints { get; init; }

    public void Roll(Tick tick)
    {
        if (Prints) Console.WriteLine("stray print");
        var pips = 1 + dice.Below(6); // the draw
        Coins += pips;
        tick.Made(new Goods("coin", pips));
        tick.Emit("rolled", new { pips });
        tick.Sometimes(pips == 6, "six");
        tick.Progress("coins", Coins);
    }

    public void Hoard(Tick tick, long count)
    {
        tick.Need(count >= 0, "negative");
        tick.Enter([new("relic", count)], [new("relic", hoard)], "altar", "relics", "all", renews: true, varies: true);
        hoard = count;
    }

    public void Boom() => Coins /= hoard - hoard; // the fault

    public Holdings Holdings()
    {
        var held = new Holdings { ["player 1"] = [new("coin", Coins)] };
        if (hoard > 0) held["hoard"] = [new("relic", hoard, Id: hoard)];
        return held;
    }
}
