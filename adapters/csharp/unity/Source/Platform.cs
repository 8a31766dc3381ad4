using System.Collections;
using System.Collections.Concurrent;
using System.Globalization;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text.RegularExpressions;
using Binder = Cairn.Json.Binder;

namespace Cairn;

/// <summary>Stands in for what .NET 8 gives the library and .NET Standard does not.</summary>
internal static class Platform
{
    /// <summary>Mono writes some numbers in other digits than .NET.</summary>
    public const string HashScheme = "unity-sha256-1";

    private static readonly Regex WordStart = new("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");
    private static readonly ConcurrentDictionary<string, string> SnakeNames = [];
    private static readonly ConcurrentDictionary<Type, Form> Forms = [];
    private static readonly ConcurrentDictionary<Type, (string Name, Func<object, object?> Get)[]> Getters = [];

    public static bool IsLinux => RuntimeInformation.IsOSPlatform(OSPlatform.Linux);

    /// <summary>Neither timers nor waiting jobs can be counted here, so only a lull shows that there are none.</summary>
    public static TimeSpan Doubt => TimeSpan.FromMilliseconds(500);

    public static long ActiveTimers => 0;

    public static long PendingJobs => 0;

    public static string SnakeCase(string name) => SnakeNames.GetOrAdd(name, static name => WordStart.Replace(name, "_").ToLowerInvariant());

    public static string Digest(string text)
    {
        using var sha = SHA256.Create();
        return BitConverter.ToString(sha.ComputeHash(Wire.ToBytes(text)), 0, 8).Replace("-", "", StringComparison.Ordinal);
    }

    public static bool IsNumber(Type type) => !type.IsEnum && Type.GetTypeCode(type) is >= TypeCode.SByte and <= TypeCode.Decimal;

    public static Form FormOf(Type type) => Forms.GetOrAdd(type, static type =>
        Scalars.Has(type) || type.IsPointer ? Form.Scalar :
        typeof(IDictionary).IsAssignableFrom(type) || type.GetInterfaces().Append(type).Any(each => each.Name is "IDictionary`2" or "IReadOnlyDictionary`2") ? Form.Map :
        typeof(IEnumerable).IsAssignableFrom(type) ? Form.List : Form.Members);

    public static List<(string Name, object? Value)> MembersOf(object value) =>
        [.. Getters.GetOrAdd(value.GetType(), GettersOf).Select(member => (member.Name, member.Get(value)))];

    public static JsonNode? ToNode(object scalar) => scalar switch
    {
        Enum or char => scalar.ToString(),
        DateTime date => date.ToString("O", CultureInfo.InvariantCulture),
        decimal number => new JsonValue(JsonValueKind.Number, number.ToString(CultureInfo.InvariantCulture)),
        0d or 0f => 0,
        _ => JsonNode.Parse(Scalars.ToJson(scalar)),
    };

    public static object? Read(JsonNode value, Type type) => Binder.Read(value, type);

    public static Form HashedFormOf(Type type) => FormOf(type);

    public static JsonNode? ToHashedNode(object scalar) => scalar.GetType() == typeof(object) ? new JsonObject() : JsonNode.Parse(Scalars.ToJson(scalar));

    // A property of the same type, such as the normalized form of a vector, would lead on without end.
    private static (string, Func<object, object?>)[] GettersOf(Type type) =>
    [
        .. type.GetProperties(BindingFlags.Instance | BindingFlags.Public)
            .Where(property => property.CanRead && property.GetIndexParameters().Length == 0 && property.PropertyType != type)
            .Select(property => (Name: SnakeCase(property.Name), Get: (Func<object, object?>)property.GetValue))
            .Concat(Fields.Of(type).Where(field => !Fields.IsTransient(field) && !typeof(Delegate).IsAssignableFrom(field.FieldType))
                .Select(field => (Name: Fields.NameOf(field), Get: (Func<object, object?>)field.GetValue)))
            .GroupBy(member => member.Name).Select(same => same.First()),
    ];
}
