using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Cairn;

/// <summary>One player's verb. The arguments are the members of an object, such as <c>new { ore = 1 }</c>.</summary>
public sealed record GameAction(int Player, string Do, object? Args = null)
{
    /// <summary>Gives the type's default for an argument that is absent.</summary>
    public T? Arg<T>(string name) => Wire.ToObject(Args)[name] is { } value ? value.Deserialize<T>(Wire.Options) : default;

    internal JsonObject ToJson() => Wire.ToObject(new { Player, Do }).With(Args);

    internal static GameAction FromJson(JsonNode? sent) =>
        new(sent?["player"] is JsonValue player && player.TryGetValue(out int number) ? number : -1, (string?)sent?["do"] ?? "", sent);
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
        ("integer" or "id", JsonValueKind.Number) => value.AsValue().TryGetValue(out long _),
        ("real", JsonValueKind.Number) or ("name" or "id", JsonValueKind.String) or ("json", _) => true,
        _ => false,
    };
}

internal sealed record Verb(string Name, Arg[] Args, Delegate? Function)
{
    public const int LeadingParameters = 3;
    public const string Malformed = "malformed";

    /// <summary>The action with just the declared arguments, or null if no log could hold it.</summary>
    public GameAction? Read(GameAction sent)
    {
        var given = Wire.ToObject(sent.Args);
        if (sent.Player < 0 || !Args.All(arg => arg.Fits(given[arg.Name]))) return null;
        return sent with { Args = new JsonObject(Args.Select(arg => KeyValuePair.Create(arg.Name, given[arg.Name]?.DeepClone()))) };
    }

    public void Play(object state, Tick tick, GameAction action)
    {
        if (Function is null) throw new InvalidOperationException($"the verb {Name} has no function, so only ServeLoop can play it");
        var given = (JsonObject)action.Args!;
        var parameters = Function.Method.GetParameters().Skip(LeadingParameters);
        object?[] values = [state, tick, action.Player, .. parameters.Select(each => Convert(given[each.Name!], each.ParameterType))];
        Function.Method.Invoke(Function.Target, BindingFlags.DoNotWrapExceptions, null, values, null);
    }

    private static object? Convert(JsonNode? value, Type type)
    {
        try
        {
            return value?.Deserialize(type, Wire.Options) ?? (type == typeof(string) ? "" : null);
        }
        catch (JsonException)
        {
            throw new RejectedException(Malformed);
        }
    }
}
