using System.Diagnostics;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace LibraryTests;

/// <summary>A game in a process of its own, to which the test speaks as cairn would.</summary>
internal sealed class Child : IDisposable
{
    /// <summary>Only so that a hang ends.</summary>
    public static readonly TimeSpan Patience = TimeSpan.FromMinutes(2);

    private static readonly JsonSerializerOptions Options = new() { PropertyNamingPolicy = JsonNamingPolicy.CamelCase };

    public Child(string game, params (string Name, string Value)[] variables)
    {
        var launch = new ProcessStartInfo(Command[0], [.. Command[1..], game]) { RedirectStandardInput = true, RedirectStandardOutput = true };
        foreach (var (name, value) in variables) launch.Environment[name] = value;
        Process = Process.Start(launch)!;
        (Input, Output) = (Process.StandardInput, Process.StandardOutput);
    }

    public static string[] Command { get; set; } = [Environment.ProcessPath!, "game"];

    public Process Process { get; }

    public TextWriter Input { get; set; }

    public TextReader Output { get; set; }

    public static object Act(string verb, int player = 1) => new { player, Do = verb };

    public static object Act(string verb, object arguments)
    {
        var action = JsonSerializer.SerializeToNode(arguments, Options)!;
        (action["player"], action["do"]) = (1, verb);
        return action;
    }

    /// <summary>The kinds of a reply's events, with the index and reason of each rejection.</summary>
    public static string Events(JsonNode reply) =>
        string.Join(' ', reply["events"]!.AsArray().Select(each => each!["reason"] is { } reason ? $"{each["index"] ?? "later"}:{reason}" : $"{each["event"]}"));

    public JsonNode Try(object request)
    {
        Input.WriteLine(request as string ?? JsonSerializer.Serialize(request, Options));
        Input.Flush();
        return JsonNode.Parse(Output.ReadLineAsync().WaitAsync(Patience).Result ?? throw new IOException("the game has hung up"))!;
    }

    public JsonNode Ask(object request) => Try(request) is var reply && reply["error"] is { } error ? throw new InvalidOperationException($"{error}") : reply;

    public JsonNode Hello() => Ask(new { Op = "hello" });

    public JsonNode Start(int seed = 1, object? setup = null, int restarts = 0) => Ask(new { Op = "start", Seed = $"{seed}", setup, restarts });

    public JsonNode Step(params object[] actions) => Ask(new { Op = "step", actions });

    public JsonNode Save() => Ask(new { Op = "save" });

    public JsonNode Observe() => Ask(new { Op = "observe" })["view"]!;

    public JsonNode Load(JsonNode saved)
    {
        Expect.Equal((string?)saved["unsaved"], null);
        Start(seed: 999);
        return Ask(new { Op = "load", State = saved["state"] });
    }

    public void Dispose()
    {
        Input.Close();
        var ended = Process.WaitForExit(Patience);
        if (!ended) Process.Kill();
        Expect.Equal((ended, ended ? Process.ExitCode : 0), (true, 0));
        Process.Dispose();
    }
}
