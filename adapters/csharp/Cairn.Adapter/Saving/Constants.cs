using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;

namespace Cairn;

/// <summary>
/// The objects that are saved by reference. Those that the game had made before its first run, such as the definitions of
/// its items, are named by their paths, and so are found in any process.
/// </summary>
internal sealed class Constants
{
    private const int LongestPath = 8;

    private readonly Dictionary<object, string> names = new(Identity.Comparer);
    private readonly Dictionary<string, object> objects = [];
    private readonly Dictionary<Type, Type[]> links = [];
    private readonly string process = Guid.NewGuid().ToString("N");

    public Constants()
    {
        foreach (var property in typeof(StringComparer).GetProperties(BindingFlags.Static | BindingFlags.Public))
        {
            Add($"{nameof(StringComparer)}.{property.Name}", property.GetValue(null)!);
        }
        Add("CultureInfo.InvariantCulture", CultureInfo.InvariantCulture);
        Add("Encoding.UTF8", Encoding.UTF8);
        Add("TimeZoneInfo.Utc", TimeZoneInfo.Utc);
        Add("Task.CompletedTask", Task.CompletedTask);
    }

    /// <param name="state">Only static fields that may lead to one of its classes are read.</param>
    /// <param name="captured">What the game's start has captured. The game may use it again for each run.</param>
    /// <param name="staticsChange">Whether static fields may hold a run's own objects too.</param>
    public Constants(Type state, object? captured, bool staticsChange) : this()
    {
        var held = TypesIn(state);
        var classes = held.Where(IsGamesClass);
        var assemblies = classes.Select(type => type.Assembly).Append(Assembly.GetEntryAssembly()).OfType<Assembly>().Where(Code.IsGames).Distinct();
        foreach (var type in assemblies.SelectMany(Code.TypesOf).Where(MayBeInitialized))
        {
            try
            {
                foreach (var field in type.GetFields(Fields.OfClasses).Where(field => field.IsInitOnly && TypesIn(field.FieldType).Any(MayBeHeld)))
                {
                    AddAll($"{type}.{Fields.NameOf(field)}", field.GetValue(null), staticsChange);
                }
            }
            catch (Exception error) when (error is TypeInitializationException or TargetInvocationException or TypeLoadException or IOException)
            {
                // The game may never use that class.
            }
        }
        if (captured is not null && Code.IsGenerated(captured.GetType())) AddAll("start", captured, mayChange: true);

        bool MayBeHeld(Type type) => IsGamesClass(type) && (held.Contains(type) || held.Contains(typeof(object)));
    }

    public string? NameOf(object value) => names.GetValueOrDefault(value);

    /// <summary>Names an object for this process alone.</summary>
    public string Keep(object value)
    {
        Add($"{value.GetType().Name} {objects.Count} of process {process}", value);
        return names[value];
    }

    public object Named(string name) => objects.GetValueOrDefault(name) ?? throw new InvalidDataException($"this process has no {name}");

    // The runtime may run the initializers of such a class at any time, but a static constructor only at its first use.
    private static bool MayBeInitialized(Type type) =>
        type.Attributes.HasFlag(TypeAttributes.BeforeFieldInit) && !type.ContainsGenericParameters && !Code.IsGenerated(type);

    private static bool IsGamesClass(Type type) => !type.IsValueType && !type.IsArray && Code.IsGames(type.Assembly);

    private static Type[] LinksOf(Type type) => Code.IsGames(type.Assembly)
        ? [.. Schema.PartsOf(type), .. Fields.Of(type).Select(field => field.FieldType), .. Schema.SubtypesOf(type)]
        : Schema.PartsOf(type);

    private static bool IsReadOnly(object value) =>
        Shape.Of(value.GetType()) is { Kind: Kind.Fields } shape && Code.IsGames(shape.Type.Assembly) && shape.Members.All(member => member.Field.IsInitOnly);

    private HashSet<Type> TypesIn(Type outer)
    {
        HashSet<Type> seen = [];
        Visit(outer, 0);
        return seen;

        void Visit(Type type, int depth)
        {
            if (depth > Schema.MostDepth || !seen.Add(type)) return;
            if (!links.TryGetValue(type, out var parts)) links[type] = parts = LinksOf(type);
            foreach (var part in parts) Visit(part, depth + 1);
        }
    }

    private void AddAll(string name, object? root, bool mayChange)
    {
        foreach (var (value, place) in Saver.Survey(root, name))
        {
            if (place.Depth <= LongestPath && (!mayChange || IsReadOnly(value))) Add($"{place}", value);
        }
    }

    private void Add(string name, object value)
    {
        if (objects.TryAdd(name, value)) names.TryAdd(value, name);
    }
}

internal sealed class Identity : IEqualityComparer<object>
{
    public static readonly Identity Comparer = new();

    bool IEqualityComparer<object>.Equals(object? one, object? other) => one == other;

    public int GetHashCode(object value) => RuntimeHelpers.GetHashCode(value);
}
