using System.Collections.Concurrent;
using System.Collections.ObjectModel;
using System.Numerics;
using System.Text;
using System.Text.RegularExpressions;
using Cairn;
#if NET
using System.Collections.Immutable;
#endif

namespace TestGames;

internal sealed class Definition
{
    public static readonly Dictionary<string, Definition> All = new() { ["sword"] = new(), ["axe"] = new() };

    public int Damage { get; set; }
}

/// <summary>Each exhibit is a value of some awkward kind, with a use of it that shows whether it is whole, and changes it.</summary>
internal sealed class Museum(Start start)
{
    private static readonly Dictionary<string, Exhibit> Exhibits = new()
    {
        ["stack"] = Of(() => new Stack<int>([1, 2, 3]), stack => stack.Pop()),
        ["queue"] = Of(() => new Queue<string>(["a", "b"]), queue => queue.Dequeue()),
        ["comparer"] = Of(() => new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase) { ["Axe"] = 1 }, map => map["AXE"]++),
        ["own comparer"] = Of(() => new HashSet<int>(new Modulo(5)) { 1 }, set => set.Add(6)),
        ["lambda comparer"] = Of(() => new SortedSet<int>(Comparer<int>.Create((a, b) => b - a)) { 1, 2 }, set => set.Add(3) ? set.Min : 0),
        ["objects"] = Of(
            () => new object?[] { 1, 1L, 1.0, 1f, 1.50m, "1", '1', true, null, DayOfWeek.Friday, (byte)1, ulong.MaxValue, (1, "a"), Guid.Empty, new Thing() },
            all => string.Join(" ", all.Select(each => $"{each?.GetType().Name}:{each}"))),
        ["grid"] = Of(() => new[,] { { 1, 2, 3 }, { 4, 5, 6 } }, grid => $"{grid.GetLength(0)} {grid[1, 0]++}"),
        ["tuple keys"] = Of(() => new Dictionary<(int X, string Y), int> { [(1, "a")] = 7 }, map => map[(1, "a")]++),
        ["identity keys"] = Of(Keyed, pair => pair.Map[pair.Key]++),
        ["record keys"] = Of(() => new HashSet<Spot> { new("a", 1) }, set => set.Contains(new("a", 1))),
        ["marks as keys"] = Of(() => new Dictionary<string, int> { ["$ref"] = 1, ["$values"] = 2 }, map => map["$values"]++),
        ["events"] = Of(() => new Bell(), bell => bell.Ring()),
        ["holes"] = Of(Holed, both => $"{both.Map.TryAdd(9, 9)} {both.Set.Add(9)} {string.Join(",", both.Map.Keys.Concat(both.Set))}"),
        ["random"] = Of(() => new Random(5), random => random.Next()),
        ["numbers"] = Of(
            () => (-0d, double.NaN, 0.1f, 0.1 + 0.2, 1.2345678901234567890123456789m, BigInteger.Pow(7, 40), (int?)null, long.MinValue),
            all => $"{1 / all.Item1 < 0} {all.Item4:R} {all}"),
        ["dates"] = Of(
            () => (new DateTime(636000000000000001, DateTimeKind.Local), new DateTimeOffset(2030, 1, 1, 0, 0, 0, TimeSpan.FromHours(2)), TimeSpan.FromTicks(-1)),
            all => $"{all.Item1.Ticks} {all.Item1.Kind} {all.Item2:O} {all.Item3.Ticks}"),
        ["optional structs"] = Of<Counter?[]>(() => [null, default(Counter)], counters => $"{counters[0]?.Count()} {counters[1]?.Count()}"),
        ["half a pair"] = Of<string[]>(() => ["a\ud800"], texts => (int)texts[0][1]),
        ["text"] = Of(() => (new StringBuilder("ab"), new Regex("^a", RegexOptions.IgnoreCase)), both => $"{both.Item1.Append('c')} {both.Item2.IsMatch("A")}"),
        ["subclass of a list"] = Of(() => new Bag(4) { 1, 2 }, bag => $"{bag.Room} {bag.Sum()}"),
        ["linked list"] = Of(() => new LinkedList<int>(Enumerable.Range(0, 3000)).Last!, node => $"{node.List!.Sum()} {node.Previous!.Value}"),
        ["view"] = Of(Viewed, both => both.View[0] + both.List[0]++),
        ["concurrent"] = Of(() => new ConcurrentDictionary<string, int> { ["a"] = 1, ["b"] = 2, ["c"] = 3 }, map => map["b"]++),
        ["definition"] = Of(() => new[] { Definition.All["axe"] }, held => held[0] == Definition.All["axe"]),
        ["same name twice"] = Of(() => new Heir(), heir => $"{heir.Count()} {heir.CountToo()}"),
        ["shared box"] = Of(() => Enumerable.Repeat<ICounter>(default(Counter), 2).ToArray(), boxes => boxes[0].Count() + boxes[1].Count()),
        ["lock"] = Of(() => (new object(), new SemaphoreSlim(2)), both => both.Item2.Wait(0) ? both.Item2.CurrentCount : -1),
#if NET
        ["priorities"] = Of(() => new PriorityQueue<string, int>([("a", 1), ("b", 1), ("c", 1), ("d", 0)]), queue => queue.Dequeue() + queue.Dequeue()),
        ["immutable"] = Of(
            () => (ImmutableHashSet.Create(StringComparer.OrdinalIgnoreCase, "a", "b", "c"), ImmutableDictionary<string, int>.Empty.Add("k", 2),
                ImmutableList.Create(3, 4), ImmutableArray.Create(5), default(ImmutableArray<int>), new DateOnly(2030, 1, 2)),
            all => $"{all.Item1.Contains("B")} {all.Item2["k"]} {all.Item3[1]} {all.Item4[0]} {all.Item5.IsDefault} {all.Item6.Day}"),
#endif
    };

    private readonly Start start = start;
    private readonly Dictionary<string, object> halls = [];

    private interface ICounter
    {
        int Count();
    }

    public object? Loan { get; set; }

    public static Game<Museum> Game()
    {
        var game = new Game<Museum>("museum", start => new(start));
        game.Verb("fill", (Museum museum, Tick _, int _) => Exhibits.ToList().ForEach(each => museum.halls[each.Key] = each.Value.Make()));
        game.Verb("visit", (Museum museum, Tick tick, int _) =>
        {
            foreach (var (name, exhibit) in Exhibits) tick.Emit(name, new { Seen = $"{exhibit.Use(museum.halls[name])}" });
            tick.Emit("start", new { Seen = $"{museum.start.Setup} {museum.start.Random.Next()}" });
        });
        game.Verb("borrow", void (Museum museum, Tick _, int _, string what) => museum.Loan = what switch
        {
            "stream" => new List<object> { 1, new MemoryStream() },
            "type" => typeof(Museum),
            _ => null,
        });
        return game;
    }

    public static void Burn() => Environment.Exit(3);

    private static Exhibit Of<T>(Func<T> make, Func<T, object> use) where T : notnull => new(() => make(), held => use((T)held));

    private static (Dictionary<Thing, int> Map, Thing Key) Keyed()
    {
        var key = new Thing();
        return (new() { [new()] = 1, [key] = 2 }, key);
    }

    private static (ReadOnlyCollection<int> View, List<int> List) Viewed()
    {
        List<int> list = [1];
        return (list.AsReadOnly(), list);
    }

    private static (Dictionary<int, int> Map, HashSet<int> Set) Holed()
    {
        var (map, set) = (Enumerable.Range(0, 6).ToDictionary(key => key), Enumerable.Range(0, 6).ToHashSet());
        foreach (var key in (int[])[4, 1]) _ = map.Remove(key) && set.Remove(key);
        return (map, set);
    }

    private struct Counter : ICounter
    {
        private int count;

        public int Count() => ++count;
    }

    private sealed record Exhibit(Func<object> Make, Func<object, object> Use);

    private sealed record Spot(string Land, int Number);

    private sealed class Thing;

    private sealed class Bag(int room) : List<int>
    {
        public int Room => room;
    }

    private class Ancestor
    {
        private int count = 10;

        public int Count() => count++;
    }

    private sealed class Heir : Ancestor
    {
        private int count = 20;

        public int CountToo() => count++;
    }

    private sealed class Modulo(int divisor) : IEqualityComparer<int>
    {
        public bool Equals(int x, int y) => x % divisor == y % divisor;

        public int GetHashCode(int obj) => obj % divisor;
    }

    private sealed class Bell
    {
        private readonly List<int> heard = [];

        public Bell()
        {
            var rings = 0;
            Rung += () => heard.Add(++rings);
            Rung += () => heard.Add(10 * rings);
            Rung += Once;
            Rung += Silence;
        }

        private event Action? Rung;

        private static Action Silence => () => { };

        public string Ring()
        {
            Rung?.Invoke();
            Rung -= Once;
            Rung -= Silence;
            return $"{string.Join(",", heard)} of {Rung!.GetInvocationList().Length}";
        }

        private void Once() => heard.Add(-1);
    }
}
