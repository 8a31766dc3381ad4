using System.Globalization;
using System.Text;

namespace Cairn.Json;

internal sealed class JsonReader(string text)
{
    private const int MostDepth = 64;
    private const string Escapes = "\"\\/bfnrt", Escaped = "\"\\/\b\f\n\r\t";

    private int at;

    public static JsonNode? Parse(string text)
    {
        var reader = new JsonReader(text);
        var node = reader.Read(0);
        reader.SkipSpace();
        return reader.at == text.Length ? node : throw reader.Fault("the end");
    }

    private JsonNode? Read(int depth)
    {
        if (depth > MostDepth) throw Fault("less nesting");
        if (Takes("{")) return ReadObject(depth + 1);
        if (Takes("[")) return ReadArray(depth + 1);
        if (Takes("\"")) return ReadString();
        if (Takes("true")) return true;
        if (Takes("false")) return false;
        return Takes("null") ? null : ReadNumber();
    }

    private JsonObject ReadObject(int depth)
    {
        JsonObject members = [];
        if (Takes("}")) return members;
        do
        {
            Expect("\"");
            var name = ReadString();
            Expect(":");
            members[name] = Read(depth);
        }
        while (Takes(","));
        Expect("}");
        return members;
    }

    private JsonArray ReadArray(int depth)
    {
        JsonArray elements = [];
        if (Takes("]")) return elements;
        do elements.Add(Read(depth));
        while (Takes(","));
        Expect("]");
        return elements;
    }

    private string ReadString()
    {
        var words = new StringBuilder();
        for (var unit = Next(); unit != '"'; unit = Next()) words.Append(unit == '\\' ? ReadEscape() : unit);
        return words.ToString();
    }

    private char ReadEscape()
    {
        var mark = Next();
        if (mark != 'u') return Escapes.IndexOf(mark) is >= 0 and var known ? Escaped[known] : throw Fault("an escape");
        var digits = new string([Next(), Next(), Next(), Next()]);
        return ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out var unit) ? (char)unit : throw Fault("four hex digits");
    }

    private JsonValue ReadNumber()
    {
        var from = at;
        _ = TakesOneOf("-");
        if (!TakesOneOf("0")) SkipDigits();
        if (TakesOneOf(".")) SkipDigits();
        if (TakesOneOf("eE"))
        {
            _ = TakesOneOf("+-");
            SkipDigits();
        }
        return new(JsonValueKind.Number, text[from..at]);
    }

    private void SkipDigits()
    {
        var from = at;
        while (TakesOneOf("0123456789")) { }
        if (at == from) throw Fault("a value");
    }

    private char Next() => at < text.Length ? text[at++] : throw Fault("more");

    private void SkipSpace()
    {
        while (TakesOneOf(" \t\r\n")) { }
    }

    private bool TakesOneOf(string units)
    {
        if (at == text.Length || units.IndexOf(text[at]) < 0) return false;
        at++;
        return true;
    }

    private bool Takes(string word)
    {
        SkipSpace();
        if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
        at += word.Length;
        return true;
    }

    private void Expect(string word)
    {
        if (!Takes(word)) throw Fault(word);
    }

    private JsonException Fault(string wanted) => new($"{wanted} was expected at character {at} of the JSON");
}
