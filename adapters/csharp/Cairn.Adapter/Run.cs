using System.Text.Json.Nodes;

namespace Cairn;

/// <summary>One run of a game, played by cairn or by a live server, on one thread at a time.</summary>
public sealed class Run<TState> where TState : class
{
    private readonly Game<TState> game;
    private readonly Recording? recording;
    private Dictionary<string, string> held = [];

    public Run(Game<TState> game, Start start, Recorder? recorder = null)
    {
        start = start with { Setup = start.Setup ?? [], Pack = start.Pack ?? game.Pack ?? new Dictionary<string, string>() };
        this.game = game;
        State = game.NewState(start);
        var opening = Opening();
        if (recorder is not null) recording = new Recording(recorder, game.Declaration().With(opening), start, game.LootEvents);
    }

    public TState State { get; internal set; }

    /// <summary>Names a recorded run, for its clients' views.</summary>
    public string Id => recording?.Id ?? "";

    public bool Finished => game.Finished?.Invoke(State) ?? false;

    internal Tick Tick { get; set; } = new();

    /// <summary>Plays a tick, and returns the protocol's reply: events, holdings_changed and more.</summary>
    public JsonObject Step(IEnumerable<GameAction> sent)
    {
        var actions = sent.Select(game.Read).ToList();
        recording?.BeforeTick(actions);
        JsonObject results;
        try
        {
            for (var index = 0; index < actions.Count; index++) Play(index, actions[index]);
            results = CloseTick();
        }
        catch
        {
            recording?.Crash();
            throw;
        }
        recording?.AfterTick(actions, results);
        return results;
    }

    /// <summary>Ends the recording.</summary>
    public void Stop() => recording?.Stop(Finished ? "finished" : "stopped");

    /// <summary>The whole holdings, against which the next tick's changes are told.</summary>
    internal JsonObject Opening()
    {
        held = [];
        return game.Holdings is null ? [] : new() { ["holdings"] = ChangedHoldings() };
    }

    internal JsonObject CloseTick()
    {
        game.EndOfTick?.Invoke(State, Tick);
        var results = Tick.Results;
        Tick = new();
        if (ChangedHoldings() is { Count: > 0 } changed) results["holdings_changed"] = changed;
        if (Finished) results["finished"] = true;
        return results;
    }

    private JsonObject ChangedHoldings()
    {
        var before = held;
        held = (game.Holdings?.Invoke(State) ?? []).ToDictionary(holder => holder.Key, holder => Wire.ToText(Goods.Present(holder.Value)));
        JsonObject changed = [];
        foreach (var holder in before.Keys.Union(held.Keys))
        {
            var now = held.GetValueOrDefault(holder, "[]");
            if (now != before.GetValueOrDefault(holder, "[]")) changed[holder] = JsonNode.Parse(now);
        }
        return changed;
    }

    private void Play(int index, GameAction? action)
    {
        try
        {
            Tick.Need(action is not null, Verb.Malformed);
            game.FindVerb(action.Do)!.Play(State, Tick, action);
        }
        catch (RejectedException rejection)
        {
            Tick.NoteRejection(index, rejection.Message);
        }
    }
}
