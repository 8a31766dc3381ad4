using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace LibraryTests;

/// <summary>The test is of something that only .NET 8 has.</summary>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Method)]
internal sealed class NotUnderMonoAttribute : Attribute;

internal static class Expect
{
    public static bool IsUnderMono => Child.Command[0] == "mono";

    /// <summary>The line of a test game that ends with that comment.</summary>
    public static string PlaceOf(string file, string comment, [CallerFilePath] string caller = "") =>
        $"{file}:{1 + Array.FindIndex(File.ReadAllLines(Path.Combine(Path.GetDirectoryName(caller)!, "../games", file)), line => line.EndsWith($"// {comment}", StringComparison.Ordinal))}";

    public static void Same(JsonNode? actual, string expected) => Equal(actual?.ToJsonString(), expected);

    public static void Equal<T>(T actual, T expected)
    {
        if (!Equals(actual, expected)) throw new InvalidOperationException($"expected {expected}, but got {actual}");
    }

    public static void Contains(object? whole, string part)
    {
        if (!$"{whole}".Contains(part, StringComparison.Ordinal)) throw new InvalidOperationException($"expected {part} in {whole}");
    }

    public static void Throws(Action work, string words)
    {
        Exception? thrown = null;
        try
        {
            work();
        }
        catch (Exception error)
        {
            thrown = error;
        }
        Contains(thrown?.Message, words);
    }
}
