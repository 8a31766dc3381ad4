using System.Collections;
using System.Reflection;

namespace Cairn;

/// <summary>
/// One of the framework's collections. It is saved as its elements and built anew, since its fields hold hash codes that
/// last only for an object or a process.
/// </summary>
internal sealed class Collection
{
    private static readonly Dictionary<string, string> Adders = new()
    {
        ["List`1"] = "Add",
        ["HashSet`1"] = "Add",
        ["SortedSet`1"] = "Add",
        ["Queue`1"] = "Enqueue",
        ["Stack`1"] = "Push",
        ["Dictionary`2"] = "Add",
        ["SortedDictionary`2"] = "Add",
        ["SortedList`2"] = "Add",
        ["ConcurrentBag`1"] = "Add",
        ["ConcurrentQueue`1"] = "Enqueue",
        ["ConcurrentStack`1"] = "Push",
        ["ConcurrentDictionary`2"] = "TryAdd",
        ["ImmutableList`1"] = CreateRange,
        ["ImmutableHashSet`1"] = CreateRange,
        ["ImmutableSortedSet`1"] = CreateRange,
        ["ImmutableDictionary`2"] = CreateRange,
        ["ImmutableSortedDictionary`2"] = CreateRange,
    };

    private const string CreateRange = nameof(CreateRange);

    private readonly PropertyInfo? comparer;
    private readonly object? usualComparer;
    private readonly MethodInfo add;
    private readonly ConstructorInfo? construct;
    private readonly bool givesNewestFirst;

    private Collection(Type type, string adder)
    {
        (Type, Arguments) = (type, type.GenericTypeArguments);
        Element = IsMap ? typeof(KeyValuePair<,>).MakeGenericType(Arguments) : Arguments[0];
        comparer = type.GetProperty("Comparer") ?? type.GetProperty("KeyComparer");
        usualComparer = comparer is null ? null : UsualComparer(comparer.PropertyType);
        givesNewestFirst = adder == "Push" || type.Name == "ConcurrentBag`1";
        Type[] first = comparer is null ? [] : [comparer.PropertyType];
        construct = type.GetConstructor(first);
        add = adder == CreateRange ? Factory([.. first, typeof(IEnumerable<>).MakeGenericType(Element)]) : type.GetMethod(adder, Arguments)!;
        Holes = Holes.For(type);
    }

    public Type Type { get; }

    public Type[] Arguments { get; }

    public Type Element { get; }

    public Holes? Holes { get; }

    public Type? ComparerType => comparer?.PropertyType;

    public bool IsMap => Arguments.Length == 2;

    /// <summary>Whether adding an element looks into it.</summary>
    public bool IsKeyed => IsMap || comparer is not null;

    /// <summary>The collection that a type is, or derives from.</summary>
    public static Collection? For(Type? type) =>
        type is null ? null :
        Code.IsFramework(type.Assembly) && type.IsPublic && Adders.TryGetValue(type.Name, out var adder) ? new(type, adder) : For(type.BaseType);

    /// <summary>Null if it is the default.</summary>
    public object? ComparerOf(object collection) => comparer?.GetValue(collection) is { } own && own != usualComparer ? own : null;

    /// <summary>Not by way of an interface, which a subclass may have taken over.</summary>
    public IEnumerable<object?> ElementsOf(object collection)
    {
        var elements = (IEnumerator)Type.GetMethod(nameof(IEnumerable.GetEnumerator), Type.EmptyTypes)!.Invoke(collection, null)!;
        while (elements.MoveNext()) yield return elements.Current;
    }

    /// <summary>Makes a collection of an object that no constructor has run on. Each entry is an element, or a key and a value.</summary>
    public void Build(object blank, object? ownComparer, List<object?[]> entries, int[] holes)
    {
        object?[] first = comparer is null ? [] : [ownComparer];
        if (add.IsStatic)
        {
            var elements = Array.CreateInstance(Element, entries.Count);
            for (var at = 0; at < entries.Count; at++) elements.SetValue(IsMap ? Activator.CreateInstance(Element, entries[at]) : entries[at][0], at);
            var built = add.Invoke(null, [.. first, elements]);
            foreach (var field in Fields.Of(Type)) field.SetValue(blank, field.GetValue(built));
            return;
        }
        construct!.Invoke(blank, first);
        if (givesNewestFirst) entries.Reverse();
        if (holes.Length > 0 && Holes is not null) Holes.Fill(blank, holes, entries, Add);
        else entries.ForEach(Add);

        void Add(object?[] entry) => add.Invoke(blank, entry);
    }

    private object? UsualComparer(Type wanted) =>
        (wanted.GetGenericTypeDefinition() == typeof(IComparer<>) ? typeof(Comparer<>) : typeof(EqualityComparer<>))
        .MakeGenericType(Arguments[0]).GetProperty("Default")!.GetValue(null);

    private MethodInfo Factory(Type[] parameters) => Type.Assembly.GetType($"{Type.Namespace}.{Type.Name.Split('`')[0]}")!.GetMethods()
        .Where(method => method.Name == CreateRange).Select(method => method.MakeGenericMethod(Arguments))
        .First(method => method.GetParameters().Select(each => each.ParameterType).SequenceEqual(parameters));
}
