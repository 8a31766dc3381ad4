using System.Collections;
using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.Text;

namespace Cairn.Json;

[SuppressMessage("Naming", "CA1720", Justification = "They are the names that System.Text.Json has.")]
public enum JsonValueKind
{
    Object,
    Array,
    String,
    Number,
    True,
    False,
}

public sealed class JsonException(string message) : Exception(message);

/// <summary>The part of System.Text.Json.Nodes that the library and its users need. Unity has none of it.</summary>
public abstract class JsonNode
{
    private protected JsonNode()
    {
    }

    public JsonNode? this[string name]
    {
        get => AsObject().Find(name);
        set => AsObject().Put(name, value);
    }

    public JsonNode? this[int index] => AsArray().Elements[index];

    public static implicit operator JsonNode(string text) => new JsonValue(JsonValueKind.String, text);

    public static implicit operator JsonNode(bool flag) => flag ? new JsonValue(JsonValueKind.True, "true") : new JsonValue(JsonValueKind.False, "false");

    public static implicit operator JsonNode(long number) => new JsonValue(JsonValueKind.Number, number.ToString(CultureInfo.InvariantCulture));

    public static explicit operator string?(JsonNode? node) => node is null ? null : node.GetValue<string>();

    public static explicit operator bool(JsonNode node) => node.GetValue<bool>();

    public static explicit operator bool?(JsonNode? node) => node?.GetValue<bool>();

    public static explicit operator int(JsonNode node) => node.GetValue<int>();

    public static explicit operator int?(JsonNode? node) => node?.GetValue<int>();

    public static explicit operator long(JsonNode node) => node.GetValue<long>();

    public static explicit operator long?(JsonNode? node) => node?.GetValue<long>();

    public static explicit operator double(JsonNode node) => node.GetValue<double>();

    public static explicit operator double?(JsonNode? node) => node?.GetValue<double>();

    public static JsonNode? Parse(string text) => JsonReader.Parse(text);

    public JsonObject AsObject() => this as JsonObject ?? throw Unexpected("an object");

    public JsonArray AsArray() => this as JsonArray ?? throw Unexpected("a list");

    public JsonValue AsValue() => this as JsonValue ?? throw Unexpected("a string, a number or a flag");

    /// <summary>Reads it as any type that an argument may have.</summary>
    public T GetValue<T>() => (T)Binder.Read(this, typeof(T))!;

    public abstract JsonValueKind GetValueKind();

    public abstract JsonNode DeepClone();

    public string ToJsonString() => Write(new(), this).ToString();

    public override string ToString() => ToJsonString();

    internal JsonException Unexpected(string wanted) => new($"{wanted} was expected, and not this {GetValueKind().ToString().ToLowerInvariant()}");

    private static StringBuilder Write(StringBuilder text, JsonNode? node)
    {
        if (node is null) return text.Append("null");
        if (node is JsonValue) return node.GetValueKind() == JsonValueKind.String ? Quote(text, node.ToString()) : text.Append(node);
        var empty = text.Append(node is JsonArray ? '[' : '{').Length;
        foreach (var element in node as JsonArray ?? Enumerable.Empty<JsonNode?>()) Write(Next(), element);
        foreach (var (name, member) in node as JsonObject ?? Enumerable.Empty<KeyValuePair<string, JsonNode?>>()) Write(Quote(Next(), name).Append(':'), member);
        return text.Append(node is JsonArray ? ']' : '}');

        StringBuilder Next() => text.Length > empty ? text.Append(',') : text;
    }

    // The recorder counts on ASCII. Half of a surrogate pair becomes U+FFFD on its way through UTF-8.
    private static StringBuilder Quote(StringBuilder text, string words)
    {
        text.Append('"');
        foreach (var unit in Scalars.IsWellFormed(words) ? words : Encoding.UTF8.GetString(Wire.ToBytes(words)))
        {
            if (unit is < ' ' or > '~' or '"' or '\\') text.Append("\\u").Append(((int)unit).ToString("X4", CultureInfo.InvariantCulture));
            else text.Append(unit);
        }
        return text.Append('"');
    }
}

/// <summary>A string, a flag or a number, which keeps its digits.</summary>
public sealed class JsonValue : JsonNode
{
    private readonly JsonValueKind kind;
    private readonly string text;

    internal JsonValue(JsonValueKind kind, string text) => (this.kind, this.text) = (kind, text);

    public bool TryGetValue(out long number) => long.TryParse(kind == JsonValueKind.Number ? text : "", NumberStyles.Integer, CultureInfo.InvariantCulture, out number);

    public override JsonValueKind GetValueKind() => kind;

    public override JsonNode DeepClone() => this;

    public override string ToString() => text;
}

public sealed class JsonArray : JsonNode, IEnumerable<JsonNode?>
{
    public int Count => Elements.Count;

    internal List<JsonNode?> Elements { get; } = [];

    public void Add(JsonNode? element) => Elements.Add(element);

    public override JsonValueKind GetValueKind() => JsonValueKind.Array;

    public override JsonNode DeepClone()
    {
        JsonArray copy = [.. Elements.Select(element => element?.DeepClone())];
        return copy;
    }

    public IEnumerator<JsonNode?> GetEnumerator() => Elements.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

public sealed class JsonObject : JsonNode, IEnumerable<KeyValuePair<string, JsonNode?>>
{
    // Nothing is ever removed, so it keeps the order in which they came.
    private readonly Dictionary<string, JsonNode?> members = [];

    public JsonObject()
    {
    }

    public JsonObject(IEnumerable<KeyValuePair<string, JsonNode?>> given) => members = new(given);

    public int Count => members.Count;

    public void Add(string name, JsonNode? member) => members.Add(name, member);

    public bool ContainsKey(string name) => members.ContainsKey(name);

    public void Clear() => members.Clear();

    public override JsonValueKind GetValueKind() => JsonValueKind.Object;

    public override JsonNode DeepClone() => new JsonObject(members.Select(member => KeyValuePair.Create(member.Key, member.Value?.DeepClone())));

    public IEnumerator<KeyValuePair<string, JsonNode?>> GetEnumerator() => members.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal JsonNode? Find(string name) => members.GetValueOrDefault(name);

    internal void Put(string name, JsonNode? member) => members[name] = member;
}
