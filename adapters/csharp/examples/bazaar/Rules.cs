using Cairn;

namespace BazaarGame;

internal sealed record Sword(int Id, int Damage)
{
    public Goods Goods => new("sword", Id: Id, Rolls: new { Damage });
}

internal sealed class Trader
{
    public int Gold = 20, Ore, Gems, StallOre, StallPrice;
    public List<Sword> Swords = [];
}

internal sealed class Bazaar(Start start)
{
    public Dice Dice = new(start.Seed);
    public int Ticks, Forged;
    public Trader[] Traders = [.. Enumerable.Range(0, Rules.Traders).Select(_ => new Trader())];

    public Trader Trader(Tick tick, long player)
    {
        tick.Need(player is >= 1 and <= Rules.Traders, "no_such_trader");
        return Traders[player - 1];
    }
}

/// <summary>Four traders mine ore, forge and sell swords, and trade ore at their stalls.</summary>
internal static class Rules
{
    public const int Traders = 4, BagSwords = 4, OrePerSword = 3, OrePrice = 7, ClosingTick = 300;

    private static readonly string Bug = Environment.GetCommandLineArgs() is [_, "--bug", var bug] ? bug : "";

    public static void Mine(Bazaar bazaar, Tick tick, int player)
    {
        var miner = bazaar.Trader(tick, player);
        var ore = 1 + bazaar.Dice.Below(3);
        var gems = bazaar.Dice.Below(4) == 0 ? 1 : 0;
        miner.Ore += ore;
        miner.Gems += gems;
        tick.Enter(made: [new("ore", ore), new("gem", gems)], source: "vein", table: "vein", renews: true);
    }

    public static void Buy(Bazaar bazaar, Tick tick, int player, int ore)
    {
        var buyer = bazaar.Trader(tick, player);
        tick.Need(ore >= 1 && ore <= buyer.Gold / OrePrice, "cannot_pay");
        buyer.Gold -= ore * OrePrice;
        buyer.Ore += ore;
        tick.Enter(spent: [new("gold", ore * OrePrice)], made: [new("ore", ore)]);
    }

    public static void Forge(Bazaar bazaar, Tick tick, int player)
    {
        var smith = bazaar.Trader(tick, player);
        tick.Need(smith.Ore >= OrePerSword && smith.Swords.Count < BagSwords, "cannot_forge");
        var sword = new Sword(++bazaar.Forged, 5 + bazaar.Dice.Below(8));
        smith.Ore -= OrePerSword;
        smith.Swords.Add(sword);
        tick.Enter(spent: [new("ore", OrePerSword)], made: [sword.Goods], varies: true);
        tick.Emit("forged", new { player, sword.Id, sword.Damage });
    }

    public static void Sell(Bazaar bazaar, Tick tick, int player, int item)
    {
        var seller = bazaar.Trader(tick, player);
        var sword = seller.Swords.Find(each => each.Id == item);
        tick.Need(sword is not null, "not_held");
        var gold = ((sword.Damage * 3) + (Bug == "rounding" ? 1 : 0)) / 2;
        seller.Swords.Remove(sword);
        seller.Gold += gold;
        tick.Enter(spent: [sword.Goods], made: [new("gold", gold)]);
        tick.Emit("sold", new { player, sword.Id, gold });
    }

    public static void Offer(Bazaar bazaar, Tick tick, int player, int ore, int price)
    {
        var seller = bazaar.Trader(tick, player);
        tick.Need(seller.StallOre == 0 && ore >= 1 && ore <= seller.Ore && price is >= 0 and <= 99, "cannot_offer");
        seller.Ore -= ore;
        (seller.StallOre, seller.StallPrice) = (ore, price);
    }

    public static void Accept(Bazaar bazaar, Tick tick, int player, int seller)
    {
        var (buyer, owner) = (bazaar.Trader(tick, player), bazaar.Trader(tick, seller));
        tick.Need(owner.StallOre > 0 && buyer.Gold >= owner.StallPrice, "cannot_accept");
        buyer.Gold -= owner.StallPrice;
        owner.Gold += owner.StallPrice;
        buyer.Ore += owner.StallOre;
        if (Bug != "dupe") owner.StallOre = 0;
        tick.Sometimes(player != seller, "traded");
    }

    public static void EndOfTick(Bazaar bazaar, Tick tick)
    {
        bazaar.Ticks++;
        tick.Always(bazaar.Traders.All(trader => trader.Swords.Count <= BagSwords), "bags_fit");
        tick.Progress("forged", bazaar.Forged);
    }
}
