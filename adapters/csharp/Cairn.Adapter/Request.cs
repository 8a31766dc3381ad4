using System.Globalization;

namespace Cairn;

/// <summary>One line of cairn's. It is read by hand, since to bind it by reflection would cost each process a tenth of its start.</summary>
internal sealed class Request(JsonObject members)
{
    public string? Op { get; } = (string?)members["op"];

    public bool Trace { get; } = (bool?)members["trace"] ?? false;

    public bool SkipHash { get; } = (bool?)members["skip_hash"] ?? false;

    public JsonNode? State => members["state"];

    public long Player => (long?)members["player"] ?? 0;

    public int Players => (int?)members["players"] ?? 1;

    public string? Folder => (string?)members["folder"];

    public int Restarts => (int?)members["restarts"] ?? 0;

    public long Tick => (long?)members["tick"] ?? 0;

    public int? Release => (int?)members["release"];

    public Fault[]? Faults => members["faults"] is { } faults ? (Fault[]?)Platform.Read(faults, typeof(Fault[])) : null;

    public List<GameAction> ReadActions() => [.. (members["actions"]?.AsArray() ?? []).Select(GameAction.FromJson)];

    public Start ReadStart() => new(Number("seed"), members["setup"]?.DeepClone().AsObject(), Pack(), (int?)members["rules"] ?? 1);

    public Dice ReadDice() => new(Number("random"));

    private Dictionary<string, string>? Pack() => members["pack"]?.AsObject().ToDictionary(file => file.Key, file => (string?)file.Value ?? "");

    private ulong Number(string key) => ulong.Parse((string?)members[key] ?? "0", CultureInfo.InvariantCulture);
}
