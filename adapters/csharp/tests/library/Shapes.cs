using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;
using Cairn;

namespace LibraryTests;

internal class Pet;

internal sealed class Cat : Pet
{
    public int Lives = 9;
}

internal sealed class Home
{
    public List<Pet> Pets = [new Cat()];
}

/// <summary>An engine's own kind of task.</summary>
internal sealed class Signal(Task task)
{
    public TaskAwaiter GetAwaiter() => task.GetAwaiter();
}

/// <summary>A game with a verb of each shape. Its argument says what the verb does once it has waited.</summary>
internal static class Shapes
{
    public static readonly string[] Awaited = ["task", "value_task", "async_void", "nested", "signal", "blocking"];
    public static readonly string[] Stray = ["forgotten", "pooled", "calls_async_void"];

    public static Game<Home> Game()
    {
        var game = new Game<Home>("shapes", _ => new()) { Ledger = true };
        game.Verb("task", (Home _, Tick tick, int _, string then) => Later(tick, then));
        game.Verb("value_task", async ValueTask<Home> (Home home, Tick tick, int _, string then) => await Later(tick, then) ? home : new());
        game.Verb("async_void", (Action<Home, Tick, int, string>)Handler);
        game.Verb("nested", (Home _, Tick tick, int _, string then) => Task.Factory.StartNew(() => Later(tick, then)));
        game.Verb("signal", (Home _, Tick tick, int _, string then) => new Signal(Later(tick, then)));
        game.Verb("blocking", (Home _, Tick tick, int _, string then) => Later(tick, then).Wait());
        game.Verb("forgotten", void (Home home, Tick tick, int player, string then) => _ = Later(tick, then));
        game.Verb("pooled", void (Home _, Tick tick, int _, string then) => Task.Run(() => Act(tick, then)));
        game.Verb("calls_async_void", (Home home, Tick tick, int player, string then) => Handler(home, tick, player, then));
        game.Verb("caught", (Home _, Tick tick, int _) => Later(tick, "throw").ContinueWith(task => task.Exception, TaskScheduler.Default));
        game.Verb("coroutine", Coroutine);
        game.Verb("hurt", (Home home, Tick tick, long player) => tick.Emit("hurt", new { player, Lives = --((Cat)home.Pets[0]).Lives }));
        return game;
    }

    public static async Task Loop(Home home, GameLoop<Home> loop)
    {
        loop.Tick.Emit("too_early");
        while (true)
        {
            var then = loop.NextAction().Arg<string>("then")!;
            await Later(loop.Tick, then);
        }
    }

    /// <summary>The replies of this game, in a process of its own, to a start and then these requests.</summary>
    public static List<JsonNode> Ask(string mode, params string[] requests)
    {
        using var child = Process.Start(new ProcessStartInfo(Environment.ProcessPath!, mode) { RedirectStandardInput = true, RedirectStandardOutput = true })!;
        foreach (var request in requests.Prepend("""{"op":"start","seed":"1"}""")) child.StandardInput.WriteLine(request);
        child.StandardInput.Close();
        var replies = child.StandardOutput.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries);
        Expect.Equal(replies.Length, requests.Length + 1);
        return [.. replies.Skip(1).Select(reply => JsonNode.Parse(reply)!)];
    }

    public static string Step(string verb, string then = "") => $$"""{"op":"step","actions":[{"player":1,"do":"{{verb}}","then":"{{then}}"}]}""";

    private static async void Handler(Home home, Tick tick, int player, string then) => await Later(tick, then);

    private static IEnumerable<int> Coroutine(Home home, Tick tick, int player)
    {
        yield return player;
    }

    private static async Task<bool> Later(Tick tick, string then)
    {
        await Task.Delay(5);
        await Task.Yield();
        Act(tick, then);
        return true;
    }

    private static void Act(Tick tick, string then)
    {
        tick.Need(then != "reject", "refused");
        if (then == "throw") throw new InvalidOperationException("the vault is empty");
        tick.Emit("done");
    }
}
