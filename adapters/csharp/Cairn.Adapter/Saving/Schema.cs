using System.Collections.Concurrent;
using System.Reflection;

namespace Cairn;

/// <summary>Sums up the fields that a state's type leads to. When that changes, so does the meaning of its hash.</summary>
internal static class Schema
{
    /// <summary>A generic type may lead to new ones without end.</summary>
    public const int MostDepth = 200;

    private static readonly ConcurrentDictionary<Assembly, Type[]> Concrete = [];

    public static string Of(Type type) => Platform.Digest(Describe(type, [], 0));

    public static Type[] PartsOf(Type type) => type.IsArray ? [type.GetElementType()!] : type.GenericTypeArguments;

    public static IEnumerable<Type> SubtypesOf(Type type) => type.IsSealed ? [] : new[] { type.Assembly, Assembly.GetEntryAssembly() }
        .OfType<Assembly>().Distinct().Where(assembly => !Code.IsFramework(assembly)).SelectMany(ConcreteTypesOf)
        .Where(other => other != type && type.IsAssignableFrom(other)).OrderBy(other => other.FullName, StringComparer.Ordinal);

    private static Type[] ConcreteTypesOf(Assembly assembly) =>
        Concrete.GetOrAdd(assembly, _ => [.. Code.TypesOf(assembly).Where(type => !type.IsAbstract && !type.ContainsGenericParameters)]);

    private static string Describe(Type type, HashSet<Type> seen, int depth)
    {
        if (!seen.Add(type) || depth > MostDepth) return type.Name;
        var hashed = Hashing.Of(type);
        var parts = hashed.Form == Form.Members && !hashed.IsLeftOut
            ? hashed.Members.Select(member => $"{member.Name} {Part(member.Field.FieldType)}").Concat(SubtypesOf(type).Select(Part))
            : PartsOf(type).Select(Part);
        return $"{type.Name}({string.Join(',', parts)})";

        string Part(Type part) => Describe(part, seen, depth + 1);
    }
}
