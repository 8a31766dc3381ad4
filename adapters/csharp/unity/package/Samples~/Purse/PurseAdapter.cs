using System;
using Cairn;

public sealed class Purse
{
    private readonly Random random;

    public Purse(Start start) => random = start.Random;

    public long Coins { get; private set; }

    public static void Dig(Purse purse, Tick tick, int player)
    {
        var found = purse.random.Next(1, 7);
        purse.Coins += found;
        tick.Made(new Goods("coin", found));
    }

    public static void Spend(Purse purse, Tick tick, int player, long coins)
    {
        tick.Need(coins > 0 && coins <= purse.Coins, "cannot_pay");
        purse.Coins -= coins;
        tick.Spent(new Goods("coin", coins));
    }
}

public static class PurseAdapter
{
    // It connects to CAIRN_ADDRESS. To start it with the editor: Unity -batchmode -quit -executeMethod PurseAdapter.Main
    public static void Main()
    {
        var game = new Game<Purse>("purse", start => new Purse(start))
        {
            Holdings = purse => new Holdings { ["party"] = new[] { new Goods("coin", purse.Coins) } },
            Ledger = true,
        };
        game.Verb("dig", new Action<Purse, Tick, int>(Purse.Dig));
        game.Verb("spend", new Action<Purse, Tick, int, long>(Purse.Spend), Arg.Whole("coins", 1, 9));
        game.Serve();
    }
}
