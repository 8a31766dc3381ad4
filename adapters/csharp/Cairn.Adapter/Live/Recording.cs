using System.Globalization;

namespace Cairn;

/// <summary>One live run's lines. They are numbered, and one closes each tick, so that the reader sees any loss.</summary>
internal sealed class Recording
{
    private const string Build = "cairn-csharp 1.0";

    /// <summary>Each takes at most six bytes once it is escaped.</summary>
    private const int PartCharacters = 640;

    private readonly Recorder recorder;
    private readonly IReadOnlyList<string> storedEvents;
    private int ticks;
    private long sentLines;
    private bool open = true;

    public Recording(Recorder recorder, JsonObject declared, Start start, IReadOnlyList<string> storedEvents)
    {
        (this.recorder, this.storedEvents) = (recorder, storedEvents);
        var header = Wire.ToObject(new { Cairn = 1, Run = Id, Build, Line = 1 }).With(declared).With(new { start.Seed, start.Setup, start.Pack, start.Rules });
        header["seed"] = start.Seed.ToString(CultureInfo.InvariantCulture);
        open = Send([header], pastLimit: false);
    }

    public string Id { get; } = Platform.Digest($"{Guid.NewGuid()}").ToLowerInvariant();

    public void BeforeTick(List<GameAction?> actions)
    {
        var lines = actions.OfType<GameAction>().Select(action => InTick(action.ToJson()));
        if (!Send([.. lines], pastLimit: false)) Stop("salvaged");
    }

    public void AfterTick(List<GameAction?> actions, JsonObject reply)
    {
        List<object> lines = [];
        foreach (var each in reply["events"]!.AsArray().OfType<JsonObject>())
        {
            var kind = (string)each["event"]!;
            if (kind == "reject" && (int?)each["index"] is { } index && actions[index] is not null)
            {
                lines.Add(new { Event = kind, Index = actions.Take(index).Count(action => action is not null) });
            }
            else if (storedEvents.Contains(kind))
            {
                lines.Add(each);
            }
        }
        if (reply["holdings_changed"] is { } holdingsChanged) lines.Add(new { holdingsChanged });
        EndTick([.. lines, new { Line = sentLines + lines.Count + 1 }]);
    }

    public void Crash()
    {
        EndTick([new { Unanswered = true }]);
        Stop("crashed");
    }

    public void Stop(string reason)
    {
        if (open) Send([InTick(new { Stop = reason, Line = sentLines + 1 })], pastLimit: true);
        open = false;
    }

    private void EndTick(List<object> lines)
    {
        Send([.. lines.Select(InTick)], pastLimit: true);
        ticks++;
    }

    private JsonObject InTick(object members) => Wire.ToObject(members).With(new { Tick = ticks });

    private bool Send(List<JsonObject> lines, bool pastLimit)
    {
        var taken = open && recorder.Offer(lines.Select(Parts), pastLimit);
        if (taken) sentLines += lines.Count;
        else recorder.Drop(lines.Count);
        return taken;
    }

    private IEnumerable<byte[]> Parts(JsonObject members)
    {
        var line = Line(members);
        return line.Length < Recorder.MostBytes
            ? [Wire.ToBytes(line)]
            : Enumerable.Range(0, ((line.Length - 1) / PartCharacters) + 1).Select(index => index * PartCharacters)
                .Select(from => Wire.ToBytes(Line(new { Part = line[from..Math.Min(from + PartCharacters, line.Length)] })));
    }

    // It is all ASCII, so a character is a byte.
    private string Line(object members) => Wire.ToObject(new { CairnRun = Id }).With(members).ToJsonString() + "\n";
}
