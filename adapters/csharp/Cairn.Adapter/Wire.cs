using System.Collections;
using System.Globalization;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;

namespace Cairn;

/// <summary>The game's values as the JSON that cairn reads, each by its own class. Members are named in snake_case.</summary>
internal static class Wire
{
    private const int MostDepth = 60;

    public static JsonNode? ToNode(object? value, string name = "") => Copy(value, new Place(null, name, 0));

    public static JsonObject ToObject(object? value, string name = "") => ToNode(value, name)?.AsObject() ?? [];

    public static string ToText(object? value) => (value as JsonNode ?? ToNode(value))?.ToJsonString() ?? "null";

    public static byte[] ToBytes(string text) => Encoding.UTF8.GetBytes(text);

    public static string Quote(string text)
    {
        foreach (var each in text)
        {
            if (each is < ' ' or > '~' or '"' or '\\' or '<' or '>' or '&' or '\'' or '+' or '`') return ((JsonNode)text).ToJsonString();
        }
        return $"\"{text}\"";
    }

    public static JsonObject With(this JsonObject target, object? members)
    {
        var copy = ToObject(members);
        var moved = copy.ToList();
        copy.Clear();
        foreach (var (key, member) in moved) target[key] = member;
        return target;
    }

    public static IEnumerable<(object Key, object? Value)> Pairs(IEnumerable map)
    {
        if (map is IDictionary untyped)
        {
            for (var each = untyped.GetEnumerator(); each.MoveNext();) yield return (each.Key, each.Value);
            yield break;
        }
        foreach (var pair in map) yield return (pair.GetType().GetProperty("Key")!.GetValue(pair)!, pair.GetType().GetProperty("Value")!.GetValue(pair));
    }

    private static JsonNode? Copy(object? value, Place place) => value switch
    {
        null => null,
        string text => text,
        bool flag => flag,
        int number => number,
        long number => number,
        JsonNode node => node.DeepClone(),
        BigInteger big => big >= long.MinValue && big <= long.MaxValue ? (long)big : (JsonNode)big.ToString(CultureInfo.InvariantCulture),
        StringBuilder text => text.ToString(),
        Delegate or Task or Stream or MemberInfo or nint or nuint or Array { Rank: > 1 } => throw NoForm(value, place, "has no JSON form"),
        _ when place.Depth > MostDepth => throw NoForm(value, place, "is nested too deep, or holds itself"),
        Goods goods => CopyGoods(goods, place),
        _ => Platform.FormOf(value.GetType()) switch
        {
            Form.List when value is IEnumerable elements => CopyElements(elements, place),
            Form.Map when value is IEnumerable pairs => CopyPairs(pairs, place),
            Form.Members => CopyMembers(value, place),
            _ => Platform.ToNode(value),
        },
    };

    /// <summary>Every holder's goods are copied at every tick, so they are spared reflection.</summary>
    private static JsonObject CopyGoods(Goods goods, Place place)
    {
        JsonObject copy = [];
        Put("kind", goods.Kind);
        Put("count", goods.Count);
        Put("id", goods.Id);
        Put("rolls", goods.Rolls);
        Put("unique", goods.Unique);
        Put("name", goods.Name);
        Put("rarity", goods.Rarity);
        Put("contents", goods.Contents);
        Put("limit", goods.Limit);
        return copy;

        void Put(string name, object? member)
        {
            if (member is not null) copy[name] = Copy(member, place.At(name));
        }
    }

    private static JsonArray CopyElements(IEnumerable elements, Place place)
    {
        List<JsonNode?> copies = [];
        foreach (var element in elements) copies.Add(Copy(element, place.At(copies.Count)));
        var isSet = elements is not (IList or IEnumerator) && elements.GetType().GetInterface(typeof(ISet<>).Name) is not null;
        return [.. isSet ? copies.OrderBy(ToText, StringComparer.Ordinal) : copies.AsEnumerable()];
    }

    private static JsonObject CopyPairs(IEnumerable pairs, Place place)
    {
        JsonObject copy = [];
        foreach (var (key, value) in Pairs(pairs))
        {
            var name = key as string ?? (Copy(key, place) is JsonValue plain ? plain.ToString() : ToText(key));
            copy.Add(name, Copy(value, place.At(name)));
        }
        return copy;
    }

    private static JsonObject CopyMembers(object value, Place place)
    {
        JsonObject copy = [];
        var (type, members) = (value.GetType(), Platform.MembersOf(value));
        var isToldByClass = members.Count == 0 || type.BaseType?.Assembly != typeof(object).Assembly;
        if (isToldByClass && type.BaseType is not null && !type.IsDefined(typeof(CompilerGeneratedAttribute))) copy["$class"] = type.Name;
        foreach (var (name, held) in members)
        {
            if (held is not null) copy[name] = Copy(held, place.At(name));
        }
        return copy;
    }

    private static NotSupportedException NoForm(object value, Place place, string cause) => new($"{place}: a {value.GetType().Name} {cause}");
}

/// <summary>What a type is in JSON.</summary>
internal enum Form
{
    Scalar,
    List,
    Map,
    Members,
}

/// <summary>A path into a value, by names and indexes.</summary>
internal sealed class Place(Place? outer, object step, int depth)
{
    private readonly (Place? Outer, object Step) last = (outer, step);

    public int Depth => depth;

    public Place At(object next) => new(this, next, depth + 1);

    public override string ToString()
    {
        Stack<string> steps = [];
        for (var place = this; place is not null; place = place.last.Outer) steps.Push(place.last.Step is int ? $"[{place.last.Step}]" : $".{place.last.Step}");
        return string.Concat(steps).TrimStart('.');
    }
}
