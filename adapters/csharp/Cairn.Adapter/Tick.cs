using System.Diagnostics.CodeAnalysis;

namespace Cairn;

/// <summary>
/// A stack or a thing. Each one of the stack holds the Contents, and the Count may not pass the Limit. Those whose count is 0 are left out.
/// </summary>
public sealed record Goods(
    string Kind, long Count = 1, object? Id = null, object? Rolls = null, bool? Unique = null,
    string? Name = null, string? Rarity = null, IEnumerable<Goods>? Contents = null, long? Limit = null)
{
    internal static IEnumerable<Goods> Present(IEnumerable<Goods>? listed) => (listed ?? []).Where(goods => goods.Count != 0);
}

/// <summary>Each holder's goods. "player N" is that player's own.</summary>
public sealed class Holdings : Dictionary<string, IEnumerable<Goods>>;

/// <summary>Thrown by a verb to refuse its action. The message is the reason.</summary>
public sealed class RejectedException(string reason) : Exception(reason);

/// <summary>Stands for an action that has been queued. It may be kept in the state.</summary>
public sealed class Ticket
{
    private readonly long player;
    private readonly string verb;
    private bool rejected;

    // A loaded ticket has none, and is of an earlier tick.
    [NonSerialized]
    private readonly (long Step, int Index)? origin;

    internal Ticket(GameAction action, long step, int index) => (player, verb, origin) = (action.PlayerNumber, action.Do, (step, index));

    /// <summary>The event's fields, or null if the action has been rejected before.</summary>
    internal object? Reject(long step, string reason)
    {
        if (rejected) return null;
        rejected = true;
        return origin?.Step == step ? new { origin.Value.Index, reason } : new { Later = true, player, Do = verb, reason };
    }
}

/// <summary>Takes what one rule tells cairn, from any thread, and copies it at once.</summary>
public sealed class Tick
{
    private readonly Ticket? ticket;

    [NonSerialized]
    private readonly Life life;

    [NonSerialized]
    private readonly long? step;

    [NonSerialized]
    private Entry? exchange;

    internal Tick(Life life, GameAction? action = null, int index = 0)
    {
        (this.life, step) = (life, life.Report.Step);
        ticket = action is null ? null : new(action, life.Report.Step, index);
    }

    /// <summary>Null unless the rule is scheduled.</summary>
    [field: NonSerialized]
    internal Act? Act { get; set; }

    private Report Report
    {
        get
        {
            Act?.AwaitTurnOnItsThread();
            return life.IsScheduled || step == life.Report.Step ? life.Report : throw new InvalidOperationException("this tick is over: await the work that uses it");
        }
    }

    [DoesNotReturn]
    [SuppressMessage("Performance", "CA1822", Justification = "A verb reaches all of cairn through its tick.")]
    public void Reject(string reason) => throw new RejectedException(reason);

    public void Need([DoesNotReturnIf(false)] bool condition, string reason)
    {
        if (!condition) Reject(reason);
    }

    /// <summary>For a verb that only queues its command.</summary>
    public Ticket Ticket() => ticket ?? throw new InvalidOperationException("only a verb has a ticket");

    /// <summary>Rejects the ticket's action, in its own tick or a later one. This rule goes on.</summary>
    public void RejectQueued(Ticket queued, string reason)
    {
        if (queued.Reject(Report.Step, reason) is { } fields) Emit("reject", fields);
    }

    public void Emit(string kind, object? fields = null) => Report.Add("events", Wire.ToObject(fields, kind).With(new { Event = kind }));

    /// <summary>One entry of the ledger: a drop if it has a source, or else an exchange or a gift.</summary>
    public void Enter(
        IEnumerable<Goods>? made = null, IEnumerable<Goods>? spent = null, string? source = null,
        string? table = null, string? recipient = null, bool? renews = null, bool? varies = null) =>
        Report.Enter(this, Wire.ToObject(new { Made = Goods.Present(made), Spent = Goods.Present(spent), source, table, For = recipient, renews, varies }));

    /// <summary>All calls of Made and Spent in one action make one entry.</summary>
    public void Made(params Goods[] goods) => Exchange("made", goods);

    /// <inheritdoc cref="Made"/>
    public void Spent(params Goods[] goods) => Exchange("spent", goods);

    public void Always(bool holds, string property, string detail = "")
    {
        if (holds) Report.NoteHeld(property);
        else Report.Add("broken", Wire.ToNode(new { property, detail }));
    }

    public void Sometimes(bool reached, string situation)
    {
        if (reached) Report.Add("reached", situation);
    }

    public void Progress(string name, double value) => Report.NoteProgress(name, value);

    internal void NoteRejection(string reason) => RejectQueued(ticket ?? throw new RejectedException(reason), reason);

    private void Exchange(string side, Goods[] goods)
    {
        var (report, copies) = (Report, Goods.Present(goods).Select(each => Wire.ToNode(each, side)).ToList());
        lock (report)
        {
            if (exchange is not { IsTold: false } || ticket is null) exchange = report.Enter(this, new() { ["made"] = new JsonArray(), ["spent"] = new JsonArray() });
            copies.ForEach(exchange.Sides[side]!.AsArray().Add);
        }
    }
}
