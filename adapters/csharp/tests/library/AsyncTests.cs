using System.Text;
using Cairn;
using static LibraryTests.Shapes;

namespace LibraryTests;

[NotUnderMono]
internal static class AsyncTests
{
    private const string Done = """[{"event":"done"}]""", Refused = """[{"index":0,"reason":"refused","event":"reject"}]""";

    public static void EveryShapeOfVerbIsPlayedToItsEnd()
    {
        string[] verbs = [.. Awaited, .. Stray];
        var replies = Ask("serve", [.. verbs.SelectMany(verb => new[] { Step(verb), Step(verb, "reject"), Step(verb, "throw") })]);
        foreach (var (verb, each) in verbs.Zip(replies.Chunk(3)))
        {
            Expect.Equal((verb, each[0]["events"]?.ToJsonString(), each[1]["events"]?.ToJsonString()), (verb, Done, Refused));
            Expect.Contains(each[2]["error"], "the vault is empty");
            Expect.Contains(each[2]["error"], "Shapes.cs:line");
        }
    }

    public static void AnErrorThatTheGameLookedAtIsNoCrash() => Expect.Equal(Ask("serve", Step("caught"))[0]["events"]?.ToJsonString(), "[]");

    public static void AnIteratorIsAnError() => Expect.Contains(Ask("serve", Step("coroutine"))[0]["error"], "Coroutine is an iterator");

    public static void AnAsyncLoopPlaysOn()
    {
        var replies = Ask("loop", Step("task"), Step("task"), Step("task", "throw"));
        Expect.Same(replies[0]["events"], Done);
        Expect.Equal((replies[1]["events"]?.ToJsonString(), replies[1]["finished"]), (Done, null));
        Expect.Contains(replies[2]["error"], "the vault is empty");
    }

    public static async Task ALiveRunWaitsEitherWay()
    {
        var run = new Run<Home>(Game(), new Start(1));
        foreach (var verb in Awaited)
        {
            Expect.Equal(run.Step([new(1, verb)])["events"]!.ToJsonString(), Done);
            Expect.Equal((await run.StepAsync([new(1, verb, new { then = "reject" })]))["events"]!.ToJsonString(), Refused);
        }
    }

    public static async Task StepsTakeTurnsAndAStopWaitsForTheTickInPlay()
    {
        var (gate, output) = (new TaskCompletionSource(), new MemoryStream());
        var game = Game();
        game.Verb("wait", (Home _, Tick _, int _) => gate.Task);
        using var recorder = new Recorder(output);
        var run = new Run<Home>(game, new Start(1), recorder);
        var (first, second) = (run.StepAsync([new(1, "wait")]), run.StepAsync([new(1, "hurt")]));
        run.Stop();
        Expect.Equal((first.IsCompleted, ((Cat)run.State.Pets[0]).Lives), (false, 9));
        gate.SetResult();
        await Task.WhenAll(first, second);
        Expect.Contains(Encoding.UTF8.GetString(output.ToArray()), """{"stop":"stopped","line":4,"tick":1}"""[1..]);
    }

    public static void ATickThatIsOverRefusesMore()
    {
        Tick? kept = null;
        var game = Game();
        game.Verb("keep", void (Home _, Tick tick, int _) => kept = tick);
        new Run<Home>(game, new Start(1)).Step([new(1, "keep")]);
        Expect.Throws(() => kept!.Made(new Goods("coin")), "this tick is over");
    }
}
