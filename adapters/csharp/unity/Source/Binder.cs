using System.Collections;
using System.Globalization;
using System.Reflection;

namespace Cairn.Json;

/// <summary>Reads JSON as a value of a given type: by its public constructor, and then its public members.</summary>
internal static class Binder
{
    public static object? Read(JsonNode? node, Type declared)
    {
        var type = Shape.Unwrapped(declared);
        if (node is null) return type == declared && type.IsValueType ? throw new JsonException($"a {type.Name} cannot be null") : null;
        if (type.IsInstanceOfType(node)) return node;
        return Platform.FormOf(type) switch
        {
            Form.Scalar => ReadScalar(node.AsValue(), type),
            Form.List => ReadList(node.AsArray(), type),
            Form.Map => ReadMap(node.AsObject(), type),
            _ => ReadMembers(node.AsObject(), type),
        };
    }

    private static object ReadScalar(JsonValue value, Type type)
    {
        var (kind, text) = (value.GetValueKind(), value.ToString());
        var fits = type.IsEnum || (type == typeof(bool) ? kind is JsonValueKind.True or JsonValueKind.False :
            Platform.IsNumber(type) ? kind == JsonValueKind.Number || text is "NaN" or "Infinity" or "-Infinity" : kind == JsonValueKind.String);
        try
        {
            return !fits ? throw value.Unexpected($"a {type.Name}") :
                type.IsEnum ? Enum.Parse(type, text, ignoreCase: true) :
                type == typeof(DateTime) ? DateTime.Parse(text, CultureInfo.InvariantCulture, DateTimeStyles.RoundtripKind) : Scalars.Parse(text, type);
        }
        catch (Exception error) when (error is FormatException or OverflowException or ArgumentException)
        {
            throw new JsonException($"{text} is no {type.Name}");
        }
    }

    private static object ReadList(JsonArray elements, Type type)
    {
        var element = Hashing.Of(type).Elements[0];
        var array = Array.CreateInstance(element, elements.Count);
        for (var at = 0; at < elements.Count; at++) array.SetValue(Read(elements[at], element), at);
        return type.IsInstanceOfType(array) ? array : Activator.CreateInstance(type, [array]);
    }

    private static IDictionary ReadMap(JsonObject members, Type type)
    {
        var parts = Hashing.Of(type).Elements;
        var map = (IDictionary)Activator.CreateInstance(type.IsInterface ? typeof(Dictionary<,>).MakeGenericType(parts) : type);
        foreach (var (name, member) in members)
        {
            map[ReadScalar(new(Platform.IsNumber(parts[0]) ? JsonValueKind.Number : JsonValueKind.String, name), parts[0])] = Read(member, parts[1]);
        }
        return map;
    }

    private static object ReadMembers(JsonObject members, Type type)
    {
        var constructor = type.IsValueType ? null : type.GetConstructors().OrderBy(each => each.GetParameters().Length).FirstOrDefault();
        var parameters = constructor?.GetParameters() ?? [];
        var value = constructor is null ? Activator.CreateInstance(type) : constructor.Invoke([.. parameters.Select(Argument)]);
        var rest = type.GetMembers(BindingFlags.Instance | BindingFlags.Public).Where(member =>
            members.ContainsKey(Fields.NameOf(member)) && parameters.All(each => Platform.SnakeCase(each.Name) != Fields.NameOf(member)));
        foreach (var member in rest)
        {
            if (member is FieldInfo field) field.SetValue(value, Read(members[Fields.NameOf(member)], field.FieldType));
            if (member is PropertyInfo { CanWrite: true } property) property.SetValue(value, Read(members[Fields.NameOf(member)], property.PropertyType));
        }
        return value;

        object? Argument(ParameterInfo parameter) => Platform.SnakeCase(parameter.Name) is var name && members.ContainsKey(name)
            ? Read(members[name], parameter.ParameterType)
            : parameter.HasDefaultValue ? parameter.DefaultValue : null;
    }
}
