using System.Diagnostics.CodeAnalysis;
using System.Text;

namespace Cairn;

/// <summary>All that a run may depend on, beside its actions.</summary>
public sealed record Start(ulong Seed, JsonObject? Setup = null, IReadOnlyDictionary<string, string>? Pack = null, int Rules = 1)
{
    [NonSerialized]
    private Life? life;

    /// <summary>Follows the run's ticks. The game must have a TickLength.</summary>
    public Clock Clock => Life.Clock;

    /// <summary>Follows from the seed, and is saved with the state.</summary>
    public Random Random => Life.Random(Seed);

    /// <summary>Empty when the run begins, and kept across its restarts.</summary>
    public string Folder => Life.Folder.Path;

    /// <summary>0 when the run begins.</summary>
    public int Restarts => Life.Restarts;

    /// <summary>Takes the ledger's entries for a restart, and for timers that the start sets.</summary>
    public Tick Tick => Life.FirstTick;

    private Life Life => life ?? throw new InvalidOperationException("only the Start that a run gives to its game has this");

    internal Start In(Life given) => this with { life = given };

    [SuppressMessage("CodeQuality", "IDE0051", Justification = "ToString calls it, and must not make a folder.")]
    private bool PrintMembers(StringBuilder text) => text.Append("Seed = ").Append(Seed).Append(", Rules = ").Append(Rules).Length > 0;
}

/// <summary>A setup and a pack for cairn to fuzz in.</summary>
public sealed record World(object? Setup = null, IReadOnlyDictionary<string, string>? Pack = null);
