using System.Collections;
using System.Collections.Concurrent;
using System.Runtime.CompilerServices;

namespace Cairn;

/// <summary>How the values of one type enter the hash. Stored logs depend on every detail.</summary>
internal sealed class Hashing
{
    private static readonly ConcurrentDictionary<Type, Hashing> Known = [];
    private static readonly Type[] Machinery = [typeof(Tick), typeof(Clock), typeof(Alarm), typeof(SemaphoreSlim), typeof(CancellationTokenSource)];

    private Hashing(Type type)
    {
        var shape = Shape.Of(type);
        Form = type == typeof(object) ? Form.Scalar : type.IsArray && type.GetArrayRank() > 1 ? Form.List : Platform.HashedFormOf(type);
        Members = [.. shape.Members.Where(member => !Fields.IsTransient(member.Field))];
        SortedMembers = [.. Members.OrderBy(member => member.Name, StringComparer.Ordinal)];
        Elements = Implemented(type, typeof(IDictionary<,>)) ?? Implemented(type, typeof(IReadOnlyDictionary<,>)) ??
            (type.IsArray ? Schema.PartsOf(type) : Implemented(type, typeof(IEnumerable<>))) ?? [typeof(object), typeof(object)];
        HasNoOrder = type == typeof(Hashtable) || type.Namespace == "System.Collections.Frozen" ||
            type.Name is "ImmutableHashSet`1" or "ImmutableDictionary`2" or "ConcurrentDictionary`2";
        IsLeftOut = IsMachinery(type) || (shape.Kind is Kind.Constant or Kind.Unsaved && !Code.IsGames(type.Assembly) && !IsData(type));
    }

    public Form Form { get; }

    public Member[] Members { get; }

    public Member[] SortedMembers { get; }

    /// <summary>The declared type of a list's elements, or those of a map's keys and values.</summary>
    public Type[] Elements { get; }

    /// <summary>Whether its order follows hash codes, which may differ between processes.</summary>
    public bool HasNoOrder { get; }

    public bool IsLeftOut { get; }

    public static Hashing Of(Type type) => Known.GetOrAdd(type, static type => new(type));

    // The compiler renames closures and iterators whenever the code around them changes, and to enumerate one is to run it.
    private static bool IsMachinery(Type type) =>
        Machinery.Contains(type) || typeof(Delegate).IsAssignableFrom(type) ||
        (Code.IsGenerated(type) && (type.Name.StartsWith("<>c", StringComparison.Ordinal) || typeof(IEnumerator).IsAssignableFrom(type))) ||
        typeof(IAsyncStateMachine).IsAssignableFrom(type);

    private static Type[]? Implemented(Type type, Type definition) =>
        type.GetInterfaces().Append(type).FirstOrDefault(each => each.IsGenericType && each.GetGenericTypeDefinition() == definition)?.GenericTypeArguments;

    private bool IsData(Type type) =>
        type.IsInterface || type.Name == "JsonElement" || Shape.Unwrapped(type) != type ||
        (Form is Form.List or Form.Map && typeof(IEnumerable).IsAssignableFrom(type) && type.Namespace?.Split('.') is ["System", "Collections" or "Linq", ..]);
}
