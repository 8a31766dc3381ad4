using System.Reflection;

namespace Cairn;

/// <summary>All that an object holds, private and inherited fields too.</summary>
internal static class Fields
{
    public const BindingFlags OfInstances = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
    public const BindingFlags OfClasses = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

    public static IEnumerable<FieldInfo> Of(Type? type) =>
        type is null ? [] : Of(type.BaseType).Concat(type.GetFields(OfInstances | BindingFlags.DeclaredOnly));

    public static bool IsTransient(FieldInfo field) => field.IsDefined(typeof(NonSerializedAttribute));

    // The compiler calls the field behind a property <Name>k__BackingField, and one of its own <>4__this.
    public static string NameOf(MemberInfo member) => Platform.SnakeCase(member.Name.TrimStart('<', '>', '_').Split('>')[0]);
}
