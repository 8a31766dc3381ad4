using System.Collections;
using System.Collections.Concurrent;
using System.Reflection;
using System.Security.Cryptography;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;

namespace Cairn;

/// <summary>All that .NET 8 gives the library and .NET Standard does not. The Unity package has its own form of this file.</summary>
internal static class Platform
{
    public const string HashScheme = "csharp-sha256-1";

    private static readonly JsonSerializerOptions Sent = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        IncludeFields = true,
        NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals,
        Converters = { new JsonStringEnumConverter() },
        TypeInfoResolver = new DefaultJsonTypeInfoResolver { Modifiers = { AddPrivateFields } },
    };

    private static readonly JsonSerializerOptions Hashed = new()
    {
        NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals,
        TypeInfoResolver = new DefaultJsonTypeInfoResolver(),
    };

    private static readonly ConcurrentDictionary<Type, Getter[]> Getters = [];

    private sealed record Getter(string Name, Func<object, object?> Get);

    public static bool IsLinux => OperatingSystem.IsLinux();

    /// <summary>How long nothing must have happened, beside the two counts below, to show that nothing will.</summary>
    public static TimeSpan Doubt => TimeSpan.Zero;

    public static long ActiveTimers => Timer.ActiveCount;

    public static long PendingJobs => ThreadPool.PendingWorkItemCount;

    public static string SnakeCase(string name) => JsonNamingPolicy.SnakeCaseLower.ConvertName(name);

    public static string Digest(string text) => Convert.ToHexString(SHA256.HashData(Wire.ToBytes(text)), 0, 8);

    /// <summary>The serializer compiles code for each type that it meets, so it is not asked about those that are plain.</summary>
    public static Form FormOf(Type type) =>
        IsAnonymous(type) ? Form.Members :
        !IsPlainCollection(type) ? SerializedFormOf(type) :
        typeof(IDictionary).IsAssignableFrom(type) ? Form.Map : Form.List;

    /// <summary>A member that is not to be sent has null.</summary>
    public static List<(string Name, object? Value)> MembersOf(object value)
    {
        List<(string Name, object? Value)> members = [];
        foreach (var member in Getters.GetOrAdd(value.GetType(), GettersOf)) members.Add((member.Name, member.Get(value)));
        return members;
    }

    public static JsonNode? ToNode(object scalar) => JsonSerializer.SerializeToNode(scalar, scalar.GetType(), Sent);

    public static object? Read(JsonNode value, Type type) => value.Deserialize(type, Sent);

    public static Form HashedFormOf(Type type)
    {
        if (type.IsPointer || type.IsFunctionPointer || type.IsDefined(typeof(JsonConverterAttribute), inherit: false)) return Form.Scalar;
        return JsonTypeInfo.CreateJsonTypeInfo(type, Hashed).Kind switch
        {
            JsonTypeInfoKind.Enumerable => Form.List,
            JsonTypeInfoKind.Dictionary => Form.Map,
            JsonTypeInfoKind.Object => Form.Members,
            _ => Form.Scalar,
        };
    }

    public static JsonNode? ToHashedNode(object scalar) => JsonSerializer.SerializeToNode(scalar, scalar.GetType(), Hashed);

    private static Form SerializedFormOf(Type type) => Sent.GetTypeInfo(type) switch
    {
        { Kind: JsonTypeInfoKind.Enumerable } => Form.List,
        { Kind: JsonTypeInfoKind.Dictionary } => Form.Map,
        { Kind: JsonTypeInfoKind.Object } contract when contract.Properties.All(member => member.CustomConverter is null) => Form.Members,
        _ => Form.Scalar,
    };

    private static bool IsAnonymous(Type type) => type.Name.StartsWith("<>f__AnonymousType", StringComparison.Ordinal);

    private static bool IsPlainCollection(Type type) =>
        (type.Namespace is "System.Linq" or "System.Collections.Generic" || type.Name.StartsWith("<>z__", StringComparison.Ordinal)) &&
        typeof(IEnumerable).IsAssignableFrom(type);

    private static Getter[] GettersOf(Type type) => IsAnonymous(type)
        ? [.. Fields.Of(type).Select(field => new Getter(SnakeCase(field.Name[1..field.Name.IndexOf('>', StringComparison.Ordinal)]), field.GetValue))]
        : [.. Sent.GetTypeInfo(type).Properties.Select(member => new Getter(
            member.Name, value => member.Get?.Invoke(value) is { } held && member.ShouldSerialize?.Invoke(value, held) != false ? held : null))];

    private static void AddPrivateFields(JsonTypeInfo contract)
    {
        if (contract.Kind != JsonTypeInfoKind.Object) return;
        var names = contract.Properties.Select(member => member.Name)
            .Concat(contract.Properties.Select(member => member.AttributeProvider).OfType<MemberInfo>().Select(Fields.NameOf)).ToHashSet();
        foreach (var field in Fields.Of(contract.Type))
        {
            var isValue = !Fields.IsTransient(field) && !field.IsDefined(typeof(JsonIgnoreAttribute)) && !field.FieldType.IsAssignableTo(typeof(Delegate));
            if (!isValue || !names.Add(Fields.NameOf(field))) continue;
            var member = contract.CreateJsonPropertyInfo(typeof(object), Fields.NameOf(field));
            member.Get = field.GetValue;
            contract.Properties.Add(member);
        }
    }
}

public sealed partial class Clock : TimeProvider
{
    public override long TimestampFrequency => TimeSpan.TicksPerSecond;

    public override DateTimeOffset GetUtcNow() => Now;

    public override long GetTimestamp() => Elapsed.Ticks;

    public override ITimer CreateTimer(TimerCallback callback, object? state, TimeSpan dueTime, TimeSpan period) => Set(callback, state, dueTime, period);
}

internal sealed partial class Alarm : ITimer
{
    public ValueTask DisposeAsync()
    {
        Dispose();
        return default;
    }
}

internal sealed partial class RunRandom
{
    public override long NextInt64() => NextInt64(long.MaxValue);

    public override long NextInt64(long maxValue) => NextInt64(0, maxValue);

    public override long NextInt64(long minValue, long maxValue) => Between(minValue, maxValue);
}
