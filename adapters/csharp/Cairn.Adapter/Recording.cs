using System.Globalization;
using System.Security.Cryptography;
using System.Text.Json.Nodes;

namespace Cairn;

/// <summary>One run's lines. A tick's results wait for the next tick's actions, to share their write.</summary>
internal sealed class Recording
{
    private const string Build = "cairn-csharp 1.0";

    private readonly Recorder recorder;
    private readonly IReadOnlyList<string> storedEvents;
    private readonly List<string> results = [];
    private int ticks;
    private bool open;

    public Recording(Recorder recorder, JsonObject declared, Start start, IReadOnlyList<string> storedEvents)
    {
        (this.recorder, this.storedEvents) = (recorder, storedEvents);
        var header = Wire.ToObject(new { Cairn = 1, CairnRun = Id, Run = Id, Build }).With(declared).With(start);
        header["seed"] = start.Seed.ToString(CultureInfo.InvariantCulture);
        open = recorder.Offer([Wire.ToText(header)]);
        if (!open) recorder.Drop(1);
    }

    public string Id { get; } = RandomNumberGenerator.GetHexString(16, lowercase: true);

    public void BeforeTick(List<GameAction?> actions)
    {
        var lines = actions.OfType<GameAction>().Select(action => Line(action.ToJson())).ToList();
        if (open && (results.Count + lines.Count == 0 || recorder.Offer([.. results, .. lines])))
        {
            results.Clear();
            return;
        }
        Stop("salvaged");
        recorder.Drop(lines.Count);
    }

    public void AfterTick(List<GameAction?> actions, JsonObject reply)
    {
        foreach (var each in reply["events"]!.AsArray().OfType<JsonObject>())
        {
            var kind = (string)each["event"]!;
            if (kind == "reject" && (int)each["index"]! is var index && actions[index] is not null)
            {
                results.Add(Line(new { Event = kind, Index = actions.Take(index).Count(action => action is not null) }));
            }
            else if (storedEvents.Contains(kind))
            {
                results.Add(Line(each));
            }
        }
        if (reply["holdings_changed"] is { } holdingsChanged) results.Add(Line(new { holdingsChanged }));
        ticks++;
    }

    public void Crash()
    {
        results.Add(Line(new { Unanswered = true }));
        ticks++;
        Stop("crashed");
    }

    public void Stop(string reason)
    {
        if (open) results.Add(Line(new { Stop = reason }));
        if (!open || !recorder.Offer(results, pastLimit: true)) recorder.Drop(results.Count);
        results.Clear();
        open = false;
    }

    private string Line(object members) => Wire.ToText(Wire.ToObject(new { CairnRun = Id }).With(members).With(new { Tick = ticks }));
}
