using System.Collections;
using System.Text;

namespace Cairn;

/// <summary>Writes any graph of objects as JSON. It goes breadth first, so each object stands at its shortest path.</summary>
internal sealed class Saver(Constants? constants, Life? life)
{
    /// <summary>A part may take two levels of JSON, and the structs within it some more.</summary>
    private const int MostDepth = 22;

    private const string Null = "null";

    private readonly Dictionary<object, Part> seen = new(Identity.Comparer);
    private readonly Queue<(object Value, Shape Shape, Part Part)> unfilled = [];
    private readonly List<Part> setAside = [];
    private int ids;
    private bool staticsChange;
    private string? unsaved;

    /// <summary>The JSON, and the first reason why it cannot be loaded.</summary>
    public static (string State, string? Unsaved) Save<TState>(TState state, Constants constants, Life life) where TState : class
    {
        var saver = new Saver(constants, life);
        var saved = saver.Add(state, typeof(TState), new(null, "state", 0), 0);
        if (saved is Part root)
        {
            foreach (var (name, own) in life.Saved) root.Members.Add((name, saver.Add(own, own.GetType(), root.Place.At(name), 1)));
            saver.FillAll();
            var deep = new Part(root.Place, 1);
            deep.Members.AddRange(saver.setAside.Select(part => (Scalars.ToJson(part.Id), (object)part)));
            if (deep.Members.Count > 0) root.Members.Add((Mark.Deep, deep));
        }
        var text = new StringBuilder();
        Part.Write(text, saved);
        return (text.ToString(), saver.unsaved);
    }

    /// <summary>Each object that a value leads to.</summary>
    public static IEnumerable<(object Value, Place Place)> Survey(object? root, string name)
    {
        var saver = new Saver(null, null);
        saver.Add(root, typeof(object), new(null, name, 0), 0);
        saver.FillAll();
        return saver.seen.Select(each => (each.Key, each.Value.Place));
    }

    private static string Marked(string mark, string json) => $"{{\"{mark}\":{json}}}";

    private static string Listed(IEnumerable<int> numbers) => $"[{string.Join(",", numbers.Select(number => Scalars.ToJson(number)))}]";

    private static bool IsName(object? key) => key is string text ? !text.StartsWith('$') && Scalars.IsWellFormed(text) : Scalars.IsWhole(key!.GetType());

    private void FillAll()
    {
        while (unfilled.TryDequeue(out var next))
        {
            try
            {
                Fill(next.Value, next.Shape, next.Part);
            }
            catch (Exception error)
            {
                Refuse(next.Part.Place, error.Message);
            }
        }
    }

    private object Add(object? value, Type declared, Place place, int depth)
    {
        if (value is null) return Null;
        var shape = Shape.Of(value.GetType());
        var type = shape.Kind == Kind.Json ? typeof(JsonNode) : shape.Type;
        var typeName = type.IsAssignableFrom(Shape.Unwrapped(declared)) ? null : Wire.Quote(Code.NameOf(type));
        if (shape.Kind == Kind.Scalar) return AddScalar(value, typeName);
        if (seen.TryGetValue(value, out var earlier)) return ReferTo(earlier);
        if (life?.IsWrapped(value) == true) return Refuse(place, "a fallible store");
        if (ConstantName(value, shape, place) is { } name) return Marked(Mark.Constant, Wire.Quote(name));
        if (shape.Kind == Kind.Unsaved) return Refuse(place, $"a {shape.Type.Name.Split('`')[0]} cannot be saved");

        var isInline = declared.IsValueType || shape.Kind == Kind.Delegate || value is Array { Length: 0 };
        var isSetAside = !isInline && depth > MostDepth;
        if (isInline && depth > MostDepth + 6) return Refuse(place, "structs or delegates are nested too deep");
        var part = new Part(place, isSetAside ? 2 : depth);
        if (typeName is not null) part.Members.Add((Mark.Type, typeName));
        if (isInline)
        {
            Fill(value, shape, part);
            return part;
        }
        seen[value] = part;
        unfilled.Enqueue((value, shape, part));
        if (isSetAside) setAside.Add(part);
        return isSetAside ? ReferTo(part) : part;
    }

    private string AddScalar(object value, string? typeName)
    {
        var json = Scalars.ToJson(value is string text && life is not null ? life.WithoutFolder(text) : value);
        var speaksForItself = value is int or bool or string && json[0] != '[';
        return typeName is null || speaksForItself ? json : $"{{\"{Mark.Type}\":{typeName},\"{Mark.Value}\":{json}}}";
    }

    private string? ConstantName(object value, Shape shape, Place place)
    {
        var isConstant = shape.Kind == Kind.Constant || value is Delegate { Method.DeclaringType: null };
        if (constants is null) return isConstant ? "" : null;
        if (constants.NameOf(value) is not { } name) return isConstant ? constants.Keep(value) : null;

        // A game whose very state was there before its first run keeps its things in static fields, and changes them.
        staticsChange |= place.Depth == 0;
        return isConstant || !staticsChange ? name : null;
    }

    private string ReferTo(Part part) => Marked(Mark.Reference, Scalars.ToJson(part.Id > 0 ? part.Id : part.Id = ++ids));

    private string Refuse(Place place, string why)
    {
        if (constants is not null) unsaved ??= $"{place}: {why}";
        return Null;
    }

    private void Fill(object value, Shape shape, Part part)
    {
        if (shape.Kind == Kind.Json) part.Members.Add((Mark.Value, Wire.Quote(((JsonNode)value).ToJsonString())));
        else if (value is Array array) FillArray(array, part);
        else if (value is Delegate function) part.Values = [.. function.GetInvocationList().Select(each => AddCall(each, part))];
        else FillMembers(value, shape, part);
    }

    private void FillMembers(object value, Shape shape, Part part)
    {
        foreach (var member in shape.Members) AddMember(part, member.Name, member.Field.GetValue(value), member.Field.FieldType);
        if (shape.Collection is not { } collection) return;
        if (collection.ComparerOf(value) is { } comparer) AddMember(part, Mark.Comparer, comparer, collection.ComparerType!);
        if (collection.Holes?.Of(value) is { Count: > 0 } holes) part.Members.Add((Mark.Holes, Listed(holes)));
        var isByName = collection.IsMap && shape.Members.Length == 0 && Scalars.Has(collection.Arguments[0]);
        if (isByName && Wire.Pairs((IEnumerable)value).ToList() is var pairs && pairs.All(pair => IsName(pair.Key)))
        {
            foreach (var (key, held) in pairs) AddMember(part, key as string ?? Scalars.ToJson(key), held, collection.Arguments[1]);
        }
        else
        {
            AddValues(part, collection.ElementsOf(value), collection.Element);
        }
    }

    private void FillArray(Array array, Part part)
    {
        var ranks = Enumerable.Range(0, array.Rank);
        if (ranks.Any(rank => array.GetLowerBound(rank) != 0)) Refuse(part.Place, "an array that does not begin at 0");
        if (array.Rank > 1) part.Members.Add((Mark.Lengths, Listed(ranks.Select(array.GetLength))));
        AddValues(part, array, array.GetType().GetElementType()!);
    }

    private Part AddCall(Delegate function, Part outer)
    {
        var call = new Part(outer.Place, outer.Depth + 1);
        if (function.Method.DeclaringType is null) Refuse(outer.Place, "a method that was made at run time");
        else call.Members.Add((Mark.Method, Wire.Quote(Code.NameOf(function.Method))));
        AddMember(call, Mark.Target, function.Target, typeof(object));
        return call;
    }

    private void AddMember(Part part, string name, object? value, Type declared) =>
        part.Members.Add((name, Add(value, declared, part.Place.At(name), part.Depth + 1)));

    private void AddValues(Part part, IEnumerable values, Type declared)
    {
        part.Values = [];
        foreach (var value in values) part.Values.Add(Add(value, declared, part.Place.At(part.Values.Count), part.Depth + 1));
    }
}
