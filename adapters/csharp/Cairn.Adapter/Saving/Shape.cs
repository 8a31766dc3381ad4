using System.Collections;
using System.Collections.Concurrent;
using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.RegularExpressions;

namespace Cairn;

internal enum Kind
{
    Scalar,
    Json,
    Fields,
    Array,
    Collection,
    Delegate,

    /// <summary>It never changes, so it is kept by reference.</summary>
    Constant,

    /// <summary>Nor will a load make one, whatever the state says.</summary>
    Unsaved,
}

internal sealed record Member(string Name, FieldInfo Field);

/// <summary>How the values of one type are saved.</summary>
internal sealed class Shape
{
    private static readonly ConcurrentDictionary<Type, Shape> Known = [];

    private static readonly Type[] Constants =
    [
        typeof(MemberInfo),
        typeof(Assembly),
        typeof(Regex),
        typeof(CultureInfo),
        typeof(Encoding),
        typeof(TimeZoneInfo),
        typeof(StringComparer),
    ];

    private static readonly string[] ConstantSpaces = ["System.Collections.Frozen", "Microsoft.Extensions.Logging", "System.Text.Json"];

    private static readonly string[] PlainSpaces = ["System.Collections.Generic", "System.Collections.ObjectModel", "System.Collections.Immutable"];

    private static readonly Type[] PlainClasses =
    [
        typeof(Random),
        typeof(StringBuilder),
        typeof(BitArray),
        typeof(ArrayList),
        typeof(Queue),
        typeof(Stack),
        typeof(SemaphoreSlim),
        typeof(CancellationTokenSource),
        typeof(Lazy<>),
        typeof(StrongBox<>),
        typeof(Dice),
        typeof(RunRandom),
        typeof(Start),
        typeof(Tick),
        typeof(Ticket),
        typeof(Goods),
        typeof(Holdings),
        typeof(GameAction),
        typeof(Clock),
        typeof(Alarm),
    ];

    private Shape(Type type)
    {
        Type = type;
        Collection = Collection.For(type);
        Kind = KindOf(type, Collection);
        var inherited = Collection?.Type ?? (type == typeof(RunRandom) ? typeof(Random) : typeof(object));
        var fields = Fields.Of(type).Where(field => !field.DeclaringType!.IsAssignableFrom(inherited)).ToList();
        LinksToLife = [.. fields.Where(field => field.FieldType == typeof(Life))];

        // What the framework marks as transient, it makes again in code of its own that a load does not run.
        Members = Named(fields.Where(field => !Fields.IsTransient(field) || Code.IsFramework(field.Module.Assembly)));
    }

    public Type Type { get; }

    public Kind Kind { get; }

    public Collection? Collection { get; }

    public Member[] Members { get; }

    public FieldInfo[] LinksToLife { get; }

    public static Shape Of(Type type) => Known.GetOrAdd(type, static type => new(type));

    public static Type Unwrapped(Type declared) => declared.IsValueType ? Nullable.GetUnderlyingType(declared) ?? declared : declared;

    private static Member[] Named(IEnumerable<FieldInfo> fields)
    {
        HashSet<string> taken = [];
        return [.. fields.Select((field, index) => new Member(Fields.NameOf(field) + (taken.Add(Fields.NameOf(field)) ? "" : $"#{index}"), field))];
    }

    private static Kind KindOf(Type type, Collection? collection)
    {
        if (Scalars.Has(type)) return Kind.Scalar;
        if (typeof(JsonNode).IsAssignableFrom(type)) return Kind.Json;
        if (type.IsArray) return type.GetElementType()!.IsPointer ? Kind.Unsaved : Kind.Array;
        if (typeof(Delegate).IsAssignableFrom(type)) return Kind.Delegate;
        if (IsConstant(type)) return Kind.Constant;
        if (HoldsAResource(type)) return Kind.Unsaved;
        for (var each = type; each is not null && each != collection?.Type; each = each.BaseType)
        {
            if (!Code.IsGames(each.Assembly) && !IsPlain(each)) return Kind.Unsaved;
        }
        return collection is null ? Kind.Fields : Kind.Collection;
    }

    private static bool IsConstant(Type type) =>
        Constants.Any(each => each.IsAssignableFrom(type) && (each != typeof(StringComparer) || Code.IsFramework(type.Assembly))) ||
        ConstantSpaces.Contains(type.Namespace) || DefinitionOf(type) == typeof(Game<>);

    // Reflection sees only the first element of a fixed buffer or an inline array.
    private static bool HoldsAResource(Type type) =>
        type == typeof(nint) || type == typeof(nuint) || type == typeof(Pointer) ||
        type.GetMethod("Finalize", Fields.OfInstances, null, Type.EmptyTypes, null)?.DeclaringType is { } finalized && finalized != typeof(object) ||
        type.CustomAttributes.Any(mark => mark.AttributeType.Name is nameof(UnsafeValueTypeAttribute) or "InlineArrayAttribute");

    private static bool IsPlain(Type type)
    {
        var definition = DefinitionOf(type);
        if (PlainClasses.Contains(definition) || type.DeclaringType == typeof(Random)) return true;
        if (Code.IsOurs(type.Assembly) || type.Assembly.IsDynamic || typeof(IEnumerator).IsAssignableFrom(type)) return false;
        if (type.IsValueType) return definition != typeof(Memory<>) && definition != typeof(ReadOnlyMemory<>);
        return PlainSpaces.Contains(type.Namespace) || typeof(ITuple).IsAssignableFrom(type) || type.FullName == "System.LazyHelper" || !Fields.Of(type).Any();
    }

    private static Type DefinitionOf(Type type) => type.IsGenericType ? type.GetGenericTypeDefinition() : type;
}
