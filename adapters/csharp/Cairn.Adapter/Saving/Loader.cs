using System.Runtime.CompilerServices;

namespace Cairn;

/// <summary>
/// Reads what a Saver wrote, in the same order. It makes only what could have been saved, and runs none of the game's
/// constructors. Collections with keys are built last, when the keys are whole.
/// </summary>
internal sealed class Loader(Constants constants, Life life, JsonObject? setAside)
{
    private const int MostNesting = 64;

    private readonly Dictionary<int, object> shared = [];
    private readonly Queue<(object Blank, Shape Shape, JsonNode Saved)> unfilled = [];
    private readonly Stack<Action> unbuilt = [];
    private int nesting;

    /// <summary>The state's own transient fields stay as the start of the run made them.</summary>
    public static TState Load<TState>(JsonNode? saved, TState started, Constants constants, Life life) where TState : class
    {
        var loader = new Loader(constants, life, Marked(saved, Mark.Deep)?.AsObject());
        var loaded = (TState?)loader.Read(saved, typeof(TState)) ?? throw new InvalidDataException("the saved state is null");
        if (Marked(saved, Mark.Clock) is { } clock) loader.Adopt(life.Clock, clock);
        if (Marked(saved, Mark.Random) is { } random) loader.Adopt(life.Random(seed: 0), random);
        while (loader.unfilled.TryDequeue(out var next)) loader.Fill(next.Blank, next.Shape, next.Saved);
        foreach (var field in Fields.Of(typeof(TState)).Where(field => Fields.IsTransient(field) && !Code.IsFramework(field.Module.Assembly)))
        {
            field.SetValue(loaded, field.GetValue(started));
        }
        while (loader.unbuilt.TryPop(out var build)) build();
        return loaded;
    }

    private static JsonNode? Marked(JsonNode? saved, string mark) => (saved as JsonObject)?[mark];

    private static JsonArray ValuesOf(JsonNode saved) =>
        saved as JsonArray ?? Marked(saved, Mark.Values) as JsonArray ?? throw new InvalidDataException("a list was expected");

    private static int[] Numbers(JsonNode? saved) => [.. (saved?.AsArray() ?? []).Select(number => (int)number!)];

    private static object Fitting(object value, Type declared) => declared.IsInstanceOfType(value) ? value : throw Misfit(value.GetType(), declared);

    private static InvalidDataException Misfit(Type type, Type declared) => new($"a {type} is no {declared}");

    private static Type TypeOf(JsonNode saved, Type declared)
    {
        if (Marked(saved, Mark.Type) is { } name) return Code.TypeNamed((string)name!);
        if (saved is not JsonValue || Shape.Of(declared).Kind == Kind.Scalar) return declared;
        return saved.GetValueKind() switch { JsonValueKind.String => typeof(string), JsonValueKind.Number => typeof(int), _ => typeof(bool) };
    }

    private static Array BlankArray(Type type, JsonNode saved)
    {
        var count = ValuesOf(saved).Count;
        var lengths = type.GetArrayRank() > 1 ? Numbers(Marked(saved, Mark.Lengths)) : [count];
        var fits = lengths.Length == type.GetArrayRank() && lengths.Aggregate(1.0, (size, length) => size * length) == count;
        return fits ? Array.CreateInstance(type.GetElementType()!, lengths) : throw new InvalidDataException("an array's lengths are not those of its values");
    }

    // Lambdas that capture nothing share one target, by which an event finds the one to remove.
    private static object BlankObject(Shape shape) =>
        (shape.Type.Name == "<>c" ? shape.Type.GetField("<>9")?.GetValue(null) : null) ?? RuntimeHelpers.GetUninitializedObject(shape.Type);

    private object? Read(JsonNode? saved, Type declared)
    {
        if (++nesting > MostNesting) throw new InvalidDataException("the state is nested too deep, or refers to itself");
        var value = saved is null ? null : ReadPresent(saved, Shape.Unwrapped(declared));
        nesting--;
        return value;
    }

    private object? ReadPresent(JsonNode saved, Type declared)
    {
        if (Marked(saved, Mark.Constant) is { } name) return Fitting(constants.Named((string)name!), declared);
        if (Marked(saved, Mark.Reference) is { } id) return Fitting(Referred((int)id, declared), declared);
        var type = TypeOf(saved, declared);
        var shape = Shape.Of(type);
        if (shape.Kind != Kind.Json && !declared.IsAssignableFrom(type)) throw Misfit(type, declared);
        return shape.Kind switch
        {
            Kind.Scalar => Scalars.Read(Marked(saved, Mark.Value) ?? saved, type),
            Kind.Json => Share(Fitting(JsonNode.Parse((string)saved[Mark.Value]!)!, declared), saved),
            Kind.Delegate => Delegate.Combine([.. ValuesOf(saved).Select(call => ReadCall(call!, type))]),
            Kind.Array => Adopt(BlankArray(type, saved), saved),
            Kind.Fields when declared.IsValueType => Fill(BlankObject(shape), shape, saved),
            Kind.Fields or Kind.Collection when type != typeof(Clock) => Adopt(BlankObject(shape), saved),
            _ => throw new InvalidDataException($"a {type} is never saved"),
        };
    }

    private object Referred(int id, Type declared) =>
        shared.GetValueOrDefault(id) ?? Read(setAside?[Scalars.ToJson(id)], declared) ?? throw new InvalidDataException($"the state has no object {id}");

    private Delegate ReadCall(JsonNode call, Type type) =>
        Code.MethodNamed((string)call[Mark.Method]!).CreateDelegate(type, Read(call[Mark.Target], typeof(object)));

    private object Share(object value, JsonNode saved)
    {
        if (Marked(saved, Mark.Id) is { } id) shared.Add((int)id, value);
        return value;
    }

    private object Adopt(object blank, JsonNode saved)
    {
        unfilled.Enqueue((blank, Shape.Of(blank.GetType()), saved));
        return Share(blank, saved);
    }

    private object Fill(object blank, Shape shape, JsonNode saved)
    {
        if (blank is Array array) return FillArray(array, ValuesOf(saved));
        foreach (var member in shape.Members) member.Field.SetValue(blank, Read(saved.AsObject()[member.Name], member.Field.FieldType));
        foreach (var link in shape.LinksToLife) link.SetValue(blank, life);
        if (shape.Collection is { } collection) FillCollection(blank, collection, saved);
        return blank;
    }

    private Array FillArray(Array array, JsonArray values)
    {
        var (element, at) = (array.GetType().GetElementType()!, new int[array.Rank]);
        foreach (var value in values)
        {
            array.SetValue(Read(value, element), at);
            for (var rank = array.Rank - 1; rank >= 0 && ++at[rank] == array.GetLength(rank); rank--) at[rank] = 0;
        }
        return array;
    }

    private void FillCollection(object blank, Collection collection, JsonNode saved)
    {
        var comparer = collection.ComparerType is { } type ? Read(Marked(saved, Mark.Comparer), type) : null;
        var entries = Entries(collection, saved).ToList();
        if (collection.IsKeyed) unbuilt.Push(Build);
        else Build();

        void Build() => collection.Build(blank, comparer, entries, Numbers(Marked(saved, Mark.Holes)));
    }

    private IEnumerable<object?[]> Entries(Collection collection, JsonNode saved)
    {
        if (!collection.IsMap) return ValuesOf(saved).Select(value => new[] { Read(value, collection.Element) });
        var (keys, values) = (collection.Arguments[0], collection.Arguments[1]);
        return saved is JsonObject named && !named.ContainsKey(Mark.Values)
            ? named.Where(pair => !pair.Key.StartsWith('$')).Select(pair => new[] { Scalars.Parse(pair.Key, keys), Read(pair.Value, values) })
            : ValuesOf(saved).Select(pair => new[] { Read(pair!["key"], keys), Read(pair["value"], values) });
    }
}
