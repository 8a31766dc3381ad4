using System.Runtime.CompilerServices;

namespace Cairn;

/// <summary>Lets cairn trace a generator's draws to the game's own lines.</summary>
public static class Draws
{
    internal static List<object>? Traces { get; set; }

    /// <summary>Wrap what a generator's method returns, and pass on the place of its caller.</summary>
    public static T Traced<T>(T value, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        Traces?.Add(new { At = $"{Path.GetFileName(file)}:{line}", Value = FormattableString.Invariant($"{value}") });
        return value;
    }
}

/// <summary>SplitMix64. It gives the same numbers in each of cairn's libraries.</summary>
public sealed class Dice(ulong seed)
{
    private ulong state = seed;

    public int Below(int bound, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        var mixed = state = unchecked(state + 0x9E3779B97F4A7C15);
        mixed = unchecked((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9);
        mixed = unchecked((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB);
        return Draws.Traced((int)((mixed ^ (mixed >> 31)) % (ulong)bound), file, line);
    }

    public T Pick<T>(IReadOnlyList<T> choices, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
        choices[Below(choices.Count, file, line)];
}
