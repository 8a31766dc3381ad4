using System.Reflection;

namespace Cairn;

/// <summary>
/// The slots that removals have left in a Dictionary or a HashSet. Later entries take them, newest first, so the order in
/// which a game goes through it depends on them.
/// </summary>
internal sealed class Holes(FieldInfo entries, FieldInfo used, FieldInfo newest, FieldInfo count, FieldInfo next)
{
    private const int None = -1;

    /// <summary>Mono marks a hole by its hash code, and .NET by the range of its link.</summary>
    private readonly FieldInfo? mark = next.DeclaringType!.GetField("hashCode", Fields.OfInstances) is { } code && code.FieldType == typeof(int) ? code : null;

    /// <summary>Null if the runtime lays the type out in another way.</summary>
    public static Holes? For(Type type) =>
        Find(type, "entries", "slots") is { FieldType.IsArray: true } entries && Find(type, "lastIndex", "count") is { } used &&
        Find(type, "freeList") is { } newest && Find(type, "freeCount", "count") is { } count &&
        Find(entries.FieldType.GetElementType()!, "next", "Next") is { } next
            ? new(entries, used, newest, count, next)
            : null;

    public List<int> Of(object collection)
    {
        List<int> holes = [];
        if (entries.GetValue(collection) is not Array slots) return holes;
        var many = CountsHoles ? (int)count.GetValue(collection)! : (int)used.GetValue(collection)! - (int)count.GetValue(collection)!;
        for (var hole = (int)newest.GetValue(collection)!; holes.Count < many; hole = Link((int)next.GetValue(slots.GetValue(hole))!)) holes.Add(hole);
        return holes;
    }

    public void Fill<T>(object empty, int[] holes, List<T> added, Action<T> add)
    {
        var (size, skipped) = (holes.Length + added.Count, holes.ToHashSet());
        if (skipped.Count < holes.Length || holes.Any(hole => hole < 0 || hole >= size)) throw new InvalidDataException("these are not a collection's holes");
        entries.DeclaringType!.GetMethod("EnsureCapacity")!.Invoke(empty, [size]);
        var slots = (Array)entries.GetValue(empty)!;
        for (var at = 0; at < holes.Length; at++)
        {
            var slot = slots.GetValue(holes[at]);
            next.SetValue(slot, Link(at + 1 < holes.Length ? holes[at + 1] : None));
            mark?.SetValue(slot, None);
            slots.SetValue(slot, holes[at]);
        }
        var free = 0;
        foreach (var entry in added)
        {
            while (skipped.Contains(free)) free++;
            used.SetValue(empty, free++);
            add(entry);
            if ((int)used.GetValue(empty)! != free) throw new InvalidDataException("a set holds an element twice");
        }
        used.SetValue(empty, size);
        newest.SetValue(empty, holes[0]);
        if (CountsHoles) count.SetValue(empty, holes.Length);
    }

    private bool CountsHoles => count.Name.EndsWith("freeCount", StringComparison.Ordinal);

    private static FieldInfo? Find(Type type, params string[] names) =>
        names.Select(name => type.GetField(name, Fields.OfInstances) ?? type.GetField($"_{name}", Fields.OfInstances)).FirstOrDefault(field => field is not null);

    private int Link(int link) => mark is null ? -3 - link : link;
}
