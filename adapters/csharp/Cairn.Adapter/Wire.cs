using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

namespace Cairn;

/// <summary>The game's values as the JSON that cairn reads. Members are named in snake_case.</summary>
internal static class Wire
{
    public static readonly JsonSerializerOptions Options = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        IncludeFields = true,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals,
        Converters = { new JsonStringEnumConverter() },
    };

    public static JsonNode? ToNode(object? value) => JsonSerializer.SerializeToNode(value, Options);

    public static JsonObject ToObject(object? value) => ToNode(value)?.AsObject() ?? [];

    public static string ToText(object? value) => JsonSerializer.Serialize(value, Options);

    public static byte[] ToBytes(string text) => Encoding.UTF8.GetBytes(text);

    public static JsonObject With(this JsonObject target, object? members)
    {
        foreach (var (key, member) in ToObject(members)) target[key] = member?.DeepClone();
        return target;
    }
}
