using System.Collections;
using System.Globalization;
using System.Reflection;

namespace Cairn;

/// <summary>One player's verb. The arguments are the members of an object, such as <c>new { ore = 1 }</c>.</summary>
public sealed record GameAction(int Player, string Do, object? Args = null)
{
    private readonly long? wide;

    public GameAction(long player, string verb, object? args = null) : this(unchecked((int)player), verb, args) => wide = player;

    /// <summary>The whole of a number that is too large for Player.</summary>
    public long PlayerNumber => wide is { } number && unchecked((int)number) == Player ? number : Player;

    /// <summary>Gives the type's default for an argument that is absent.</summary>
    public T? Arg<T>(string name) => Wire.ToObject(Args)[name] is { } value ? (T?)Platform.Read(value, typeof(T)) : default;

    internal JsonObject ToJson() => Wire.ToObject(new { Player = PlayerNumber, Do }).With(Args);

    internal static GameAction FromJson(JsonNode? sent) =>
        new(sent?["player"] is JsonValue player && player.TryGetValue(out long number) ? number : -1, (string?)sent?["do"] ?? "", sent);
}

/// <summary>Names a parameter of a verb and the values that are worth trying.</summary>
public sealed record Arg(string Name, string Kind, object? Min = null, object? Max = null, object[]? Choices = null, string? Field = null)
{
    public static Arg Whole(string name, long min, long max) => new(name, "integer", min, max);

    public static Arg Real(string name, double min, double max) => new(name, "real", min, max);

    public static Arg OneOf(string name, params string[] choices) => new(name, "name", Choices: [.. choices]);

    public static Arg Payload(string name, params object[] examples) => new(name, "json", Choices: examples.Length > 0 ? examples : null);

    /// <summary>Takes the ids of goods, or those in another field of loot events.</summary>
    public static Arg Id(string name, string field = "id") => new(name, "id", Field: field);

    internal static Arg For(ParameterInfo parameter)
    {
        var (name, type) = (parameter.Name!, parameter.ParameterType);
        if (type.IsEnum) return OneOf(name, Enum.GetNames(type));
        return new(name, Type.GetTypeCode(type) switch
        {
            >= TypeCode.SByte and <= TypeCode.UInt64 => "integer",
            TypeCode.Single or TypeCode.Double => "real",
            TypeCode.String => "name",
            _ => "json",
        });
    }

    internal bool Fits(JsonNode? value) => value is null || (Kind, value.GetValueKind()) switch
    {
        ("integer" or "id", JsonValueKind.Number) => long.TryParse(value.ToJsonString(), NumberStyles.Integer, CultureInfo.InvariantCulture, out _),
        ("real", JsonValueKind.Number) or ("name" or "id", JsonValueKind.String) or ("json", _) => true,
        _ => false,
    };
}

/// <summary>The values that are worth trying now, by verb and argument: <c>new() { ["buy", "item"] = shop.Stock }</c>.</summary>
public sealed class Choices
{
    internal Dictionary<string, Dictionary<string, List<object?>>> ByVerb { get; } = [];

    public IEnumerable this[string verb, string argument]
    {
        get => ByVerb[verb][argument];
        set
        {
            ByVerb.TryAdd(verb, []);
            ByVerb[verb][argument] = [.. value.Cast<object?>()];
        }
    }
}

internal sealed record Verb(string Name, Arg[] Args, Rule? Function)
{
    public const int LeadingParameters = 3;
    public const string Malformed = "malformed";

    /// <summary>The action with just the declared arguments, or null if no log could hold it.</summary>
    public GameAction? Read(GameAction sent)
    {
        var given = Wire.ToObject(sent.Args);
        if (sent.PlayerNumber is < 0 or > uint.MaxValue || !Args.All(arg => arg.Fits(given[arg.Name]))) return null;
        return sent with { Args = new JsonObject(Args.Select(arg => KeyValuePair.Create(arg.Name, given[arg.Name]?.DeepClone()))) };
    }

    /// <summary>Returns the reason if the action was rejected.</summary>
    public ValueTask<string?> Play(object state, Tick tick, GameAction action, Waiting waiting)
    {
        if (Function is null) throw new InvalidOperationException($"the verb {Name} has no function, so only ServeLoop can play it");
        var (given, parameters) = ((JsonObject)action.Args!, Function.Parameters);
        object?[] values;
        try
        {
            var player = Convert.ChangeType(action.PlayerNumber, parameters[LeadingParameters - 1].ParameterType, CultureInfo.InvariantCulture);
            values = [state, tick, player, .. parameters.Skip(LeadingParameters).Select(each => ValueOf(given[each.Name!], each.ParameterType))];
        }
        catch (Exception error) when (error is JsonException or OverflowException)
        {
            return new(Malformed);
        }
        return Function.Play(values, waiting);
    }

    private static object? ValueOf(JsonNode? value, Type type) => (value is null ? null : Platform.Read(value, type)) ?? (type == typeof(string) ? "" : null);
}
