using System.Collections;
using System.Numerics;
using System.Text;
using Cairn;

namespace TestGames;

internal enum Rarity
{
    Common,
    Rare,
}

internal interface IWorn;

internal record Item(string Name, Guid Id);

internal sealed record Blade(string Name, Guid Id, double Edge) : Item(Name, Id), IWorn;

internal record struct Point(int X, float Y);

internal sealed class Shelf : IEnumerable<Item>
{
    private readonly List<Item> items = [new Blade("on a shelf", Guid.Empty, 2)];

    public IEnumerator<Item> GetEnumerator() => items.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

/// <summary>A state with no cycle. Logs hold the hashes of such states, so its own must never change.</summary>
internal sealed class Tree(Start start)
{
    private static readonly Item Shared = new("shared", Guid.Empty);

    public Start Start { get; } = start;

    public Dice Dice { get; } = new(start.Seed);

    public List<Item> Items { get; } = [Shared, Shared, new Blade("é<'+\n", Guid.NewGuid(), 1e21)];

    public IWorn Worn { get; } = new Blade("worn", Guid.NewGuid(), double.NaN);

    public IReadOnlyDictionary<Rarity, int[]> ByRarity { get; } = new Dictionary<Rarity, int[]> { [Rarity.Rare] = [1], [Rarity.Common] = [] };

    public Dictionary<int, Dictionary<bool, string?>> Nested { get; } = new() { [10] = new() { [true] = null }, [9] = [] };

    public SortedDictionary<string, Rarity> Sorted { get; } = new() { ["b"] = Rarity.Rare, ["id"] = Rarity.Common };

    public HashSet<string> Seen { get; } = ["z", "a"];

    public Stack<char> Letters { get; } = new("ab");

    public (Point At, int? None, int? Some, Tuple<byte, ulong> Pair) Odds { get; } = (new(1, 0.1f), null, 3, new(1, ulong.MaxValue));

    public KeyValuePair<string, decimal> Price { get; } = new("k", 1.50m);

    public (DateTime, DateTimeOffset, TimeSpan, Uri, byte[]) Built { get; } =
        (new(2030, 1, 1, 0, 0, 0, DateTimeKind.Utc), new(2030, 1, 1, 0, 0, 0, TimeSpan.FromHours(1)), TimeSpan.FromDays(1.5), new("urn:b"), [1, 2]);

    public object[] Boxed { get; } = [1, "a", new(), new Shelf(), new Point(1, 2), new Blade("boxed", Guid.Empty, 0), new { A = 1 }];

    public Shelf Shelf { get; } = new();

    public IEnumerable<KeyValuePair<int, int>> Pairs { get; } = new Dictionary<int, int> { [1] = 2 };

    public IReadOnlyList<Goods> Goods { get; } = [new("coin", 2, Rolls: new { Shine = 1 })];

    public LinkedList<BigInteger> Chain { get; } = new([BigInteger.Pow(10, 30)]);

    public StringBuilder Diary { get; } = new("day");

    public Action? Unset { get; set; }

    [field: NonSerialized]
    public Guid Transient { get; } = Guid.NewGuid();

    public static Game<Tree> Game() => new("tree", start => new(start)) { Opaque = ["id"] };
}
