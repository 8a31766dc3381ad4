using System.Globalization;
using System.Text.RegularExpressions;

namespace Cairn;

/// <summary>The values that are saved as one string, number or flag. What a double would change is saved as a string.</summary>
internal static class Scalars
{
    private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    private static readonly Dictionary<Type, (Func<object, string> Write, Func<string, object> Read)> AsStrings = new()
    {
        [typeof(decimal)] = (value => ((decimal)value).ToString(Invariant), text => decimal.Parse(text, NumberStyles.Float, Invariant)),
        [typeof(Guid)] = (value => $"{value}", text => Guid.Parse(text)),
        [typeof(TimeSpan)] = (value => $"{value}", text => TimeSpan.ParseExact(text, "c", Invariant)),
        [typeof(DateTime)] = (value => WriteDate((DateTime)value), text => ReadDate(text)),
        [typeof(DateTimeOffset)] = (value => ((DateTimeOffset)value).ToString("O", Invariant), text => DateTimeOffset.Parse(text, Invariant)),
        [typeof(Version)] = (value => $"{value}", Version.Parse),
        [typeof(Uri)] = (value => ((Uri)value).OriginalString, text => new Uri(text, UriKind.RelativeOrAbsolute)),
        [typeof(Regex)] = (value => $"{(int)((Regex)value).Options}/{value}", ReadPattern),
    };

    public static bool Has(Type type) => type.IsEnum || IsWhole(type) || AsStrings.ContainsKey(type) ||
        Type.GetTypeCode(type) is TypeCode.Boolean or TypeCode.Char or TypeCode.String or TypeCode.Single or TypeCode.Double;

    public static bool IsWhole(Type type) => Type.GetTypeCode(type) is >= TypeCode.SByte and <= TypeCode.UInt64;

    /// <summary>JSON cannot carry half of a surrogate pair.</summary>
    public static bool IsWellFormed(string text)
    {
        for (var at = 0; at < text.Length; at++)
        {
            if (char.IsSurrogate(text[at]) && !char.IsSurrogatePair(text, at++)) return false;
        }
        return true;
    }

    public static string ToJson(object value) => value switch
    {
        int number => number.ToString(Invariant),
        bool flag => flag ? "true" : "false",
        string text => IsWellFormed(text) ? Wire.Quote(text) : $"[{string.Join(",", text.Select(unit => (int)unit))}]",
        char letter => ToJson(letter.ToString()),
        double real => WriteReal(real, real.ToString("R", Invariant)),
        float real => WriteReal(real, real.ToString("R", Invariant)),
        Enum named => named.ToString("D"),
        IFormattable number when IsWhole(value.GetType()) => number.ToString(null, Invariant),
        _ => Wire.Quote(AsStrings[value.GetType()].Write(value)),
    };

    public static object Read(JsonNode saved, Type type) => Parse(
        saved is JsonArray units ? new([.. units.Select(unit => (char)(int)unit!)]) : saved.AsValue().ToString(), type);

    public static object Parse(string text, Type type)
    {
        if (type.IsEnum) return Enum.ToObject(type, Parse(text, Enum.GetUnderlyingType(type)));
        if (text == "-0" && type == typeof(double)) return -0d;
        if (text == "-0" && type == typeof(float)) return -0f;
        return AsStrings.TryGetValue(type, out var form) ? form.Read(text) : Convert.ChangeType(text, type, Invariant);
    }

    private static string WriteReal(double real, string text) =>
        real == 0 && double.IsNegative(real) ? "\"-0\"" : double.IsFinite(real) ? text : Wire.Quote(text);

    // With an offset, a local time would be moved to the zone of the process that loads it.
    private static string WriteDate(DateTime date) =>
        DateTime.SpecifyKind(date, DateTimeKind.Unspecified).ToString("O", Invariant) + " " + date.Kind;

    private static DateTime ReadDate(string text) => text.Split(' ') is [var date, var kind]
        ? DateTime.SpecifyKind(DateTime.ParseExact(date, "O", Invariant), Enum.Parse<DateTimeKind>(kind))
        : throw new FormatException($"{text} is no date");

    private static Regex ReadPattern(string text) => text.Split('/', 2) is [var options, var pattern]
        ? new(pattern, (RegexOptions)int.Parse(options, Invariant))
        : throw new FormatException($"{text} is no pattern");
}
