using System.Collections.Concurrent;
using System.Diagnostics;
using System.Reflection;

namespace Cairn;

/// <summary>Names places in the game's source as FILE:LINE.</summary>
internal static class Places
{
    /// <summary>Reading a frame's line costs far more than finding the frame.</summary>
    private static readonly ConcurrentDictionary<(MethodBase, int), string?> Known = [];
    private static readonly ConcurrentDictionary<Assembly, bool> IsGames = [];

    // The source may have been compiled on another system.
    public static string Name(string file, int line) => FormattableString.Invariant($"{file[(file.LastIndexOfAny(['/', '\\']) + 1)..]}:{line}");

    /// <summary>The nearest frame of the game's that has a line. Without symbols, it is the nearest method's name.</summary>
    public static string Caller()
    {
        var frames = new StackTrace(fNeedFileInfo: false).GetFrames();
        string? nearest = null;
        for (var depth = 0; depth < frames.Length; depth++)
        {
            if (frames[depth].GetMethod() is not { DeclaringType: { } type } method || !IsGames.GetOrAdd(type.Assembly, Code.IsGames)) continue;
            var key = (method, frames[depth].GetILOffset());
            if (!Known.TryGetValue(key, out var place)) Known[key] = place = LineOf(new StackTrace(fNeedFileInfo: true), method);
            if (place is not null) return place;
            nearest ??= $"{type.Name}.{method.Name}:0";
        }
        return nearest ?? "unknown:0";
    }

    private static string? LineOf(StackTrace stack, MethodBase method) =>
        stack.GetFrames().FirstOrDefault(frame => frame.GetMethod() == method) is { } frame && frame.GetFileName() is { } file && frame.GetFileLineNumber() > 0
            ? Name(file, frame.GetFileLineNumber())
            : null;
}
