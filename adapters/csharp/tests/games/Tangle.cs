using System.Collections;
using System.Text;
using Cairn;

namespace TestGames;

internal class Knot
{
    public object? One { get; set; }

    public Knot? Next { get; set; }
}

internal sealed class Bow : Knot
{
    public (long Number, object? Two) Pair { get; set; }
}

/// <summary>A random graph of objects, which describes itself without the library's help.</summary>
internal sealed class Tangle
{
    private readonly List<object> roots = [];

    public static Game<Tangle> Game()
    {
        var game = new Game<Tangle>("tangle", _ => new()) { Observe = (tangle, _) => tangle.Describe() };
        game.Verb("tie", (Tangle tangle, Tick _, int _, int seed, int size) => tangle.Tie(new((ulong)seed), size));
        game.Verb("double", (Tangle tangle, Tick _, int _, int size) =>
            tangle.roots.Add(Enumerable.Range(0, size).Aggregate(new Knot(), (inner, _) => new() { One = inner, Next = inner })));
        game.Verb("chain", (Tangle tangle, Tick _, int _, int size) =>
            tangle.roots.Add(Enumerable.Range(0, size).Aggregate(new Knot(), (inner, number) => new() { One = number, Next = inner })));
        return game;
    }

    private static object NewObject(Dice dice) => dice.Below(9) switch
    {
        0 => new Knot(),
        1 => new Bow(),
        2 => new List<object?>(),
        3 => new object?[1 + dice.Below(3)],
        4 => new Dictionary<string, object?>(),
        5 => new Dictionary<object, object?>(),
        6 => new HashSet<object?>(),
        7 => new Stack<object?>(),
        _ => new object?[2, 1 + dice.Below(2)],
    };

    private static IEnumerable<object?> PartsOf(object value) => value switch
    {
        Bow bow => [bow.One, bow.Next, bow.Pair.Number, bow.Pair.Two],
        Knot knot => [knot.One, knot.Next],
        IDictionary map => map.Keys.Cast<object>().SelectMany(key => new[] { key, map[key] }),
        HashSet<object?> set => set.Where(set.Contains),
        _ => ((IEnumerable)value).Cast<object?>(),
    };

    private void Tie(Dice dice, int size)
    {
        var all = Enumerable.Range(0, size).Select(_ => NewObject(dice)).ToList();
        roots.AddRange(all.Take(3));
        for (var links = dice.Below(5 * size); links > 0; links--) Link(dice.Pick(all), dice, () => dice.Below(3) > 0 ? dice.Pick(all) : Leaf());

        object? Leaf() => dice.Pick<object?>([null, dice.Below(9), (long)dice.Below(9), dice.Below(9) / 4.0, dice.Below(9) / 4m, $"$é\"{dice.Below(3)}", true]);
    }

    private static void Link(object from, Dice dice, Func<object?> any)
    {
        var removes = dice.Below(4) == 0;
        switch (from)
        {
            case Bow bow when dice.Below(2) == 0: bow.Pair = (long.MaxValue - dice.Below(9), any()); break;
            case Knot knot: (knot.One, knot.Next) = (any(), any() as Knot); break;
            case object?[] array: array[dice.Below(array.Length)] = any(); break;
            case object?[,] grid: grid[dice.Below(2), 0] = any(); break;
            case IList list: list.Add(any()); break;
            case IDictionary { Count: > 0 } map when removes: map.Remove(map.Keys.Cast<object>().First()); break;
            case Dictionary<string, object?> map: map[dice.Pick(["a", "b", "c", "", "$id"])] = any(); break;
            case IDictionary map: map[any() ?? 0] = any(); break;
            case HashSet<object?> set: _ = removes ? set.Remove(set.FirstOrDefault()) : set.Add(any()); break;
            case Stack<object?> stack: stack.Push(any()); break;
        }
    }

    /// <summary>Two graphs have the same description if they have the same types, values, order and sharing.</summary>
    private string Describe()
    {
        var (text, found, numbers) = (new StringBuilder(), new List<object> { roots }, new Dictionary<object, int>());
        for (var at = 0; at < found.Count; at++)
        {
            (found[at] as IDictionary)?.Add("newest", null);
            text.Append(found[at].GetType()).Append('(').AppendJoin(' ', PartsOf(found[at]).Select(Name)).Append(")\n");
        }
        return text.ToString();

        string Name(object? part)
        {
            if (part is null or ValueType or string) return $"{part?.GetType().Name}:{part}";
            if (numbers.TryAdd(part, found.Count)) found.Add(part);
            return $"#{numbers[part]}";
        }
    }
}
