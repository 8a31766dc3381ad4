namespace CampGame;

/// <summary>Two diggers, who may post coins to each other. Put your own game in its place.</summary>
internal sealed class Camp(Random random)
{
    public Dictionary<long, Digger> Diggers { get; } = new() { [1] = new(), [2] = new() };

    public int Dig(Digger digger)
    {
        var found = random.Next(1, 7);
        digger.Coins += found;
        return found;
    }
}

internal sealed class Digger
{
    private const long MostInAParcel = 60;

    public long Coins { get; set; }

    /// <summary>What this digger has posted, until the other collects it.</summary>
    public long Posted { get; private set; }

    public bool Post(long coins)
    {
        if (coins is < 1 or > 9 || coins > Coins) return false;
        Coins -= coins;
        Posted += coins;
        return true;
    }

    /// <summary>What does not fit in a parcel goes back to the sender.</summary>
    public bool CollectFrom(Digger sender)
    {
        if (sender.Posted == 0) return false;
        var excess = Math.Max(sender.Posted - MostInAParcel, 0);
        sender.Coins += excess;
        // sender.Posted -= excess; // MEND
        Coins += sender.Posted;
        sender.Posted = 0;
        return true;
    }
}
