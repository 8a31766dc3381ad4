using System.Diagnostics.CodeAnalysis;

namespace Cairn;

/// <summary>One run of a game, played by cairn or by a live server. Its steps take turns.</summary>
[SuppressMessage("Design", "CA1001", Justification = "A semaphore holds nothing to dispose unless its wait handle is used.")]
public sealed class Run<TState> where TState : class
{
    private readonly Game<TState> game;
    private readonly Recording? recording;
    private readonly SemaphoreSlim turn = new(1);
    private readonly object stopping = new();
    private Dictionary<string, string> held = [];
    private bool inTick, stopped, closed;

    public Run(Game<TState> game, Start start, Recorder? recorder = null)
        : this(game, start, new(game.TickLength, new(null), isServed: false), recorder)
    {
    }

    internal Run(Game<TState> game, Start start, Life life, Recorder? recorder)
    {
        start = start.In(life) with { Setup = start.Setup ?? [], Pack = start.Pack ?? game.Pack ?? new Dictionary<string, string>() };
        (this.game, Life) = (game, life);
        State = game.TickLength is null ? game.NewState(start) : life.Scheduler.Begin(() => game.NewState(start));
        FirstEntries = life.Report.Close()["ledger"];
        if (life.IsServed) return;
        var opening = Opening();
        if (recorder is not null) recording = new Recording(recorder, game.Declaration().With(opening), start, game.LootEvents);
    }

    public TState State { get; internal set; }

    /// <summary>Names a recorded run, for its clients' views.</summary>
    public string Id => recording?.Id ?? "";

    public bool Finished => game.Finished?.Invoke(State) ?? false;

    internal Life Life { get; }

    internal JsonNode? FirstEntries { get; }

    /// <summary>Plays a tick, and returns the protocol's reply: events, holdings_changed and more.</summary>
    public JsonObject Step(IEnumerable<GameAction> sent) => Step(sent, Waiting.Blocks);

    /// <summary>Like Step, for a server that must not block while an async verb waits.</summary>
    public Task<JsonObject> StepAsync(IEnumerable<GameAction> sent) => PlayInTurn(sent, Waiting.Awaits, [], null);

    /// <summary>Ends the recording and removes the run's folder, once the tick that may be in play is over.</summary>
    public void Stop()
    {
        lock (stopping)
        {
            stopped = true;
            if (inTick || closed) return;
            closed = true;
            recording?.Stop(Finished ? "finished" : "stopped");
            game.Close?.Invoke(State);
            Life.Folder.Remove();
        }
    }

    internal JsonObject Step(IEnumerable<GameAction> sent, Waiting waiting, Fault[]? faults = null, int? release = null) =>
        PlayInTurn(sent, waiting, faults ?? [], release).GetAwaiter().GetResult();

    /// <summary>The whole holdings, against which the next tick's changes are told.</summary>
    internal JsonObject Opening()
    {
        held = Holdings();
        return game.Holdings is null ? [] : new() { ["holdings"] = Listed(held.Keys) };
    }

    private Dictionary<string, string> Holdings() =>
        (game.Holdings?.Invoke(State) ?? []).ToDictionary(holder => holder.Key, holder => Wire.ToText(Wire.ToNode(Goods.Present(holder.Value), holder.Key)));

    private JsonObject Listed(IEnumerable<string> holders) =>
        new(holders.Select(holder => KeyValuePair.Create(holder, JsonNode.Parse(held.GetValueOrDefault(holder, "[]")))));

    private async Task<JsonObject> PlayInTurn(IEnumerable<GameAction> sent, Waiting waiting, Fault[] faults, int? release)
    {
        var given = sent.ToList();
        var actions = given.Select(game.Read).ToList();
        if (waiting == Waiting.Awaits) await turn.WaitAsync();
        else turn.Wait();
        try
        {
            lock (stopping) inTick = true;
            recording?.BeforeTick(actions);
            var rules = RulesOf(given, actions);
            var results = WithHoldings(Life.IsScheduled ? PlayScheduled(rules, faults, release) : await PlayToTheirEnds(rules, waiting));
            recording?.AfterTick(actions, results);
            return results;
        }
        catch
        {
            recording?.Crash();
            throw;
        }
        finally
        {
            lock (stopping) inTick = false;
            turn.Release();
            if (stopped) Stop();
        }
    }

    /// <summary>Each action's, and last that of the tick's end.</summary>
    private List<Play> RulesOf(List<GameAction> given, List<GameAction?> actions) =>
    [
        .. actions.Select((action, index) => new Play(
            new(Life, given[index], index), given[index].Do ?? "",
            (tick, waiting) => action is null ? new(Verb.Malformed) : game.FindVerb(action.Do)!.Play(State, tick, action, waiting))),
        new(new(Life), Verb: null, (tick, waiting) => game.EndOfTickRule?.Play([State, tick], waiting) ?? default),
    ];

    private async ValueTask<JsonObject> PlayToTheirEnds(List<Play> rules, Waiting waiting)
    {
        foreach (var rule in rules)
        {
            if (await rule.Run(rule.Tick, waiting) is { } reason) rule.Tick.NoteRejection(reason);
        }
        return Life.Report.Close();
    }

    private JsonObject PlayScheduled(List<Play> rules, Fault[] faults, int? release)
    {
        var told = Life.Scheduler.PlayStep(rules, faults, release);
        return Life.Report.Close().With(told);
    }

    private JsonObject WithHoldings(JsonObject results)
    {
        if (Life.Scheduler.IsPaused) return results;
        (var before, held) = (held, Holdings());
        var changed = before.Keys.Union(held.Keys).Where(holder => held.GetValueOrDefault(holder, "[]") != before.GetValueOrDefault(holder, "[]"));
        if (Listed(changed) is { Count: > 0 } listed) results["holdings_changed"] = listed;
        if (Finished) results["finished"] = true;
        return results;
    }
}

/// <summary>A rule that is ready to be played. It returns the reason if it rejects.</summary>
internal sealed record Play(Tick Tick, string? Verb, Func<Tick, Waiting, ValueTask<string?>> Run);
