namespace Cairn;

internal sealed class Entry(Tick teller, JsonObject sides)
{
    public JsonObject Sides => sides;

    public bool IsWithheld => teller.Act?.IsPaused == true;

    public bool IsTold { get; set; }
}

/// <summary>Gathers what the rules tell during a step, for its reply.</summary>
internal sealed class Report
{
    private readonly List<Entry> ledger = [];
    private readonly HashSet<string> held = [];
    private JsonObject results = Empty();

    /// <summary>How many have been closed.</summary>
    public long Step { get; private set; }

    public void Add(string list, JsonNode? element)
    {
        lock (this) (results[list] ??= new JsonArray()).AsArray().Add(element);
    }

    public Entry Enter(Tick teller, JsonObject sides)
    {
        var entry = new Entry(teller, sides);
        lock (this) ledger.Add(entry);
        return entry;
    }

    public void NoteHeld(string property)
    {
        lock (this)
        {
            if (held.Add(property)) Add("held", property);
        }
    }

    public void NoteProgress(string name, double value)
    {
        lock (this) (results["progress"] ??= new JsonObject())[name] = Wire.ToNode(value);
    }

    /// <summary>Returns the protocol's reply, so far. The entries of an action that is paused wait for it.</summary>
    public JsonObject Close()
    {
        lock (this)
        {
            foreach (var entry in ledger.Where(entry => !entry.IsWithheld))
            {
                Add("ledger", entry.Sides);
                entry.IsTold = true;
            }
            ledger.RemoveAll(entry => entry.IsTold);
            held.Clear();
            Step++;
            (var closed, results) = (results, Empty());
            return closed;
        }
    }

    private static JsonObject Empty() => new() { ["events"] = new JsonArray() };
}
