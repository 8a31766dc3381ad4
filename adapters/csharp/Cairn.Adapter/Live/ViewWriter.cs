namespace Cairn;

/// <summary>Notes a client's own picture of its player's goods, for <c>cairn parity</c>.</summary>
public sealed class ViewWriter
{
    private readonly TextWriter output;
    private string shown = "";

    public ViewWriter(TextWriter output, string game, string run, int player, int? lag = null, IReadOnlyList<string>? fields = null)
    {
        this.output = output;
        Write(new { CairnView = 1, game, run, player, lag, fields });
    }

    /// <summary>Call this at every update. Only changes are written.</summary>
    public void Show(IEnumerable<Goods> goods, long? tick = null)
    {
        var holdings = Goods.Present(goods).ToList();
        var now = Wire.ToText(holdings);
        if (now != shown) Write(new { tick, holdings });
        shown = now;
    }

    private void Write(object line)
    {
        output.Write(Wire.ToText(line) + "\n");
        output.Flush();
    }
}
