using System.Text;

namespace Cairn;

/// <summary>
/// An object on its way into JSON, where it is a bare list if it has nothing but values. Whether it is shared is known only
/// once the whole state has been seen. What it holds is JSON text, another part, or a reference to one.
/// </summary>
internal sealed class Part(Place place, int depth)
{
    public Place Place => place;

    /// <summary>Of its JSON, which starts anew for a part that is set aside.</summary>
    public int Depth => depth;

    public List<(string Name, object Saved)> Members { get; } = [];

    public List<object>? Values { get; set; }

    /// <summary>0 unless something refers to it.</summary>
    public int Id { get; set; }

    public static void Write(StringBuilder text, object saved)
    {
        if (saved is Part part) part.Write(text);
        else text.Append(saved);
    }

    private void Write(StringBuilder text)
    {
        if (Id == 0 && Members.Count == 0 && Values is not null)
        {
            WriteValues(text);
            return;
        }
        var empty = text.Append('{').Length;
        if (Id > 0) Begin(Mark.Id).Append(Id);
        foreach (var (name, saved) in Members) Write(Begin(name), saved);
        if (Values is not null) WriteValues(Begin(Mark.Values));
        text.Append('}');

        StringBuilder Begin(string name) => text.Append(text.Length > empty ? "," : "").Append(Wire.Quote(name)).Append(':');
    }

    private void WriteValues(StringBuilder text)
    {
        text.Append('[');
        for (var at = 0; at < Values!.Count; at++) Write(text.Append(at > 0 ? "," : ""), Values[at]);
        text.Append(']');
    }
}

/// <summary>The members of a saved state that are not the game's own.</summary>
internal static class Mark
{
    public const string Id = "$id", Reference = "$ref", Constant = "$constant", Type = "$type", Value = "$value", Values = "$values";
    public const string Comparer = "$comparer", Holes = "$holes", Lengths = "$lengths", Method = "$method", Target = "$target";
    public const string Clock = "$clock", Random = "$random", Deep = "$deep";
}
