using System.Collections;
using System.Globalization;
using System.Text;

namespace Cairn;

/// <summary>
/// Hashes a state as the tree that it unfolds to, so that it does not matter what is shared. One that has a cycle, or would
/// unfold to far more than its size, is hashed as a flat list of numbered objects.
/// </summary>
internal sealed class StateHash(IReadOnlyList<string> opaque, Life life, int mostDepth)
{
    private const int TreeDepth = 64, LabelDepth = 3, MostUnfolding = 64, FreeUnfolding = 1 << 20, Open = -1, Closed = -2;

    private readonly StringBuilder text = new();
    private readonly Dictionary<object, int> seen = new(Identity.Comparer);
    private Queue<(object Value, Type Declared)>? numbered;
    private long written, unfolded;
    private bool isNoTree;

    public static string Of<TState>(TState state, IReadOnlyList<string> opaque, Life life)
    {
        var hash = new StateHash(opaque, life, TreeDepth);
        hash.Write(state, typeof(TState), 0, isRepeat: false);
        if (hash.isNoTree)
        {
            hash = new(opaque, life, TreeDepth) { numbered = [] };
            hash.Write(state, typeof(TState), 0, isRepeat: false);
            while (hash.numbered.TryDequeue(out var next)) hash.WriteContents(next.Value, next.Declared, Hashing.Of(next.Value.GetType()), 0, isRepeat: false);
        }
        return Platform.Digest(hash.text.ToString());
    }

    private static string? KeyOf(object key) => key switch
    {
        string text => text,
        bool or Enum => $"{key}",
        _ => Hashing.Of(key.GetType()) is { Form: Form.Scalar, IsLeftOut: false } && key.GetType() != typeof(object) ? $"{Platform.ToHashedNode(key)}" : null,
    };

    private static bool IsToldByClass(Type type, Type declared) =>
        type != Shape.Unwrapped(declared) && declared != typeof(object) && !Code.IsFramework(type.Assembly) && !Code.IsGenerated(type);

    private void Write(object? value, Type declared, int depth, bool isRepeat)
    {
        _ = isRepeat ? unfolded++ : written++;
        switch (value)
        {
            case null: text.Append("null"); break;
            case int number: text.Append(number.ToString(CultureInfo.InvariantCulture)); break;
            case long number: text.Append(number.ToString(CultureInfo.InvariantCulture)); break;
            case ulong number: text.Append(number.ToString(CultureInfo.InvariantCulture)); break;
            case bool flag: text.Append(flag ? "true" : "false"); break;
            case string words: text.Append(Wire.Quote(life.WithoutFolder(words))); break;
            case JsonNode node: WriteJson(node); break;
            default: WriteObject(value, declared, depth, isRepeat); break;
        }
    }

    private void WriteObject(object value, Type declared, int depth, bool isRepeat)
    {
        var hashing = Hashing.Of(value.GetType());
        if (hashing.IsLeftOut || life.IsWrapped(value)) text.Append("null");
        else if (hashing.Form == Form.Scalar) WriteJson(Platform.ToHashedNode(value));
        else if (declared.IsValueType || value is Array { Length: 0 }) WriteContents(value, declared, hashing, depth, isRepeat);
        else if (numbered is not null) WriteNumber(value, declared);
        else Unfold(value, declared, hashing, depth, isRepeat);
    }

    private void WriteNumber(object value, Type declared)
    {
        if (seen.TryAdd(value, seen.Count)) numbered!.Enqueue((value, declared));
        text.Append('#').Append(seen[value]);
    }

    private void Unfold(object value, Type declared, Hashing hashing, int depth, bool isRepeat)
    {
        var mark = seen.GetValueOrDefault(value);
        if (mark == Open || depth >= mostDepth || unfolded > FreeUnfolding + (MostUnfolding * written)) isNoTree = true;
        if (isNoTree && (mostDepth == TreeDepth || depth >= mostDepth)) return;
        seen[value] = Open;
        WriteContents(value, declared, hashing, depth, isRepeat || mark == Closed);
        seen[value] = Closed;
    }

    private void WriteContents(object value, Type declared, Hashing hashing, int depth, bool isRepeat)
    {
        if (hashing.Form == Form.Members || value is not IEnumerable elements || IsDefaultArray(value))
        {
            text.Append('{');
            if (IsToldByClass(value.GetType(), declared)) text.Append("$type:").Append(Wire.Quote($"{value.GetType()}")).Append(',');
            foreach (var member in hashing.SortedMembers) WriteMember(member.Name, member.Field.GetValue(value), member.Field.FieldType, depth, isRepeat);
            text.Append('}');
            return;
        }
        var told = Hashing.Of(declared) is { Form: Form.List or Form.Map } own && (own.Form == Form.List || hashing.Form == Form.Map) ? own : hashing;
        var pairs = told.Form == Form.Map ? Wire.Pairs(elements).Select(pair => (Name: KeyOf(pair.Key), pair.Value)).ToList() : null;
        if (pairs is not null && pairs.All(pair => pair.Name is not null))
        {
            text.Append('{');
            foreach (var (name, held) in pairs.OrderBy(pair => pair.Name, StringComparer.Ordinal)) WriteMember(name!, held, told.Elements[^1], depth, isRepeat);
            text.Append('}');
            return;
        }
        var isInOrder = !hashing.HasNoOrder || hashing.Elements[0].IsPrimitive || hashing.Elements[0].IsEnum;
        var listed = isInOrder ? elements : elements.Cast<object?>().OrderBy(Label, StringComparer.Ordinal);
        WriteList(listed, pairs is null ? told.Elements[^1] : typeof(object), depth, isRepeat);
    }

    private static bool IsDefaultArray(object value) => value is ValueType && value.GetType().GetProperty("IsDefault")?.GetValue(value) is true;

    private void WriteList(IEnumerable elements, Type declared, int depth, bool isRepeat)
    {
        var empty = text.Append('[').Length;
        foreach (var element in elements)
        {
            if (text.Length > empty) text.Append(',');
            Write(element, declared, depth + 1, isRepeat);
        }
        text.Append(']');
    }

    private void WriteMember(string name, object? value, Type declared, int depth, bool isRepeat)
    {
        if (opaque.Count > 0 && opaque.Contains(name)) return;
        text.Append(life.WithoutFolder(name)).Append(':');
        Write(value, declared, depth + 1, isRepeat);
        text.Append(',');
    }

    private void WriteJson(JsonNode? node)
    {
        if (node is JsonArray elements)
        {
            WriteList(elements, typeof(JsonNode), 0, isRepeat: false);
        }
        else if (node is JsonObject members)
        {
            text.Append('{');
            foreach (var (name, held) in members.OrderBy(member => member.Key, StringComparer.Ordinal)) WriteMember(name, held, typeof(JsonNode), 0, isRepeat: false);
            text.Append('}');
        }
        else
        {
            text.Append(node?.ToJsonString() ?? "null");
        }
    }

    /// <summary>Its first few levels, to sort it by.</summary>
    private string Label(object? element)
    {
        var label = new StateHash(opaque, life, Math.Min(mostDepth - 1, LabelDepth));
        label.Write(element, typeof(object), 0, isRepeat: false);
        return label.text.ToString();
    }
}
