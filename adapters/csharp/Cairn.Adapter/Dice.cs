using System.Runtime.CompilerServices;

namespace Cairn;

/// <summary>Lets cairn trace a generator's draws to the game's own lines.</summary>
public static class Draws
{
    internal static List<object>? Traces { get; set; }

    /// <summary>Wrap what a generator's method returns, and pass on the place of its caller.</summary>
    public static T Traced<T>(T value, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        if (Traces is not null) Note(value, Places.Name(file, line));
        return value;
    }

    internal static void Note<T>(T value, string at) => Traces?.Add(new { at, Value = FormattableString.Invariant($"{value}") });
}

/// <summary>SplitMix64. It gives the same numbers in each of cairn's libraries.</summary>
public sealed class Dice(ulong seed)
{
    private ulong state = seed;

    public int Below(int bound, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
        Draws.Traced((int)(Next() % (ulong)bound), file, line);

    public T Pick<T>(IReadOnlyList<T> choices, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
        choices[Below(choices.Count, file, line)];

    internal ulong Next()
    {
        var mixed = state = unchecked(state + 0x9E3779B97F4A7C15);
        mixed = unchecked((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9);
        mixed = unchecked((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB);
        return mixed ^ (mixed >> 31);
    }
}

/// <summary>A Random that takes all 64 bits of a seed, and gives the same numbers in every runtime.</summary>
internal sealed partial class RunRandom(ulong seed, int restarts) : Random(0)
{
    // Its numbers are not those of the game's own Dice of that seed.
    private readonly Dice dice = new(unchecked(new Dice(seed).Next() + (ulong)restarts));

    public override int Next() => Next(int.MaxValue);

    public override int Next(int maxValue) => Next(0, maxValue);

    public override int Next(int minValue, int maxValue) => (int)Between(minValue, maxValue);

    public override double NextDouble() => Sample();

    public override void NextBytes(byte[] buffer) => NextBytes(buffer.AsSpan());

    public override void NextBytes(Span<byte> buffer)
    {
        foreach (ref var each in buffer) each = (byte)Between(0, 256);
    }

    protected override double Sample() => Traced((dice.Next() >> 11) / (double)(1UL << 53));

    private static T Traced<T>(T value)
    {
        if (Draws.Traces is not null) Draws.Note(value, Places.Caller());
        return value;
    }

    private long Between(long least, long bound) =>
        bound < least ? throw new ArgumentOutOfRangeException(nameof(bound), "the range ends before it begins") :
        Traced(unchecked(least + (long)(dice.Next() % Math.Max((ulong)(bound - least), 1))));
}
