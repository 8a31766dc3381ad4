using System.Diagnostics.CodeAnalysis;
using System.Text.Json.Nodes;

namespace Cairn;

/// <summary>A stack or a thing. Those whose count is 0 are left out.</summary>
public sealed record Goods(
    string Kind, long Count = 1, object? Id = null, object? Rolls = null, bool? Unique = null,
    string? Name = null, string? Rarity = null)
{
    internal static IEnumerable<Goods> Present(IEnumerable<Goods>? listed) => (listed ?? []).Where(goods => goods.Count != 0);
}

/// <summary>Each holder's goods. "player N" is that player's own.</summary>
public sealed class Holdings : Dictionary<string, IEnumerable<Goods>>;

/// <summary>Thrown by a verb to refuse its action. The message is the reason.</summary>
public sealed class RejectedException(string reason) : Exception(reason);

/// <summary>Takes what the rules tell cairn while they play a tick, and copies it at once.</summary>
public sealed class Tick
{
    /// <summary>The protocol's reply, so far.</summary>
    internal JsonObject Results { get; } = new() { ["events"] = new JsonArray() };

    [DoesNotReturn]
    [SuppressMessage("Performance", "CA1822", Justification = "A verb reaches all of cairn through its tick.")]
    public void Reject(string reason) => throw new RejectedException(reason);

    public void Need([DoesNotReturnIf(false)] bool condition, string reason)
    {
        if (!condition) Reject(reason);
    }

    public void Emit(string kind, object? fields = null) => Add("events", Wire.ToObject(fields).With(new { Event = kind }));

    /// <summary>One entry of the ledger: a drop if it has a source, or else an exchange or a gift.</summary>
    public void Enter(
        IEnumerable<Goods>? made = null, IEnumerable<Goods>? spent = null, string? source = null,
        string? table = null, string? recipient = null, bool? renews = null, bool? varies = null) =>
        Add("ledger", new { Made = Goods.Present(made), Spent = Goods.Present(spent), source, table, For = recipient, renews, varies });

    public void Made(params Goods[] goods) => Enter(made: goods);

    public void Spent(params Goods[] goods) => Enter(spent: goods);

    public void Always(bool holds, string property, string detail = "")
    {
        if (!holds) Add("broken", new { property, detail });
    }

    public void Sometimes(bool reached, string situation)
    {
        if (reached) Add("reached", situation);
    }

    public void Progress(string name, double value) => (Results["progress"] ??= new JsonObject())[name] = Wire.ToNode(value);

    internal void NoteRejection(int index, string reason) => Emit("reject", new { index, reason });

    private void Add(string list, object element) => (Results[list] ??= new JsonArray()).AsArray().Add(Wire.ToNode(element));
}
